// Starts Pyodide from the files that the page has downloaded, then answers requests one by one.

async function start(files) {
  const url = (name, type) => URL.createObjectURL(new Blob([files[name]], { type }));
  // Pyodide fetches its own files by name. It gets ours, so a restart needs no network.
  self.fetch = async (address) =>
    new Response(files[`${address}`.split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const { loadPyodide } = await import(url("pyodide.mjs", "text/javascript"));
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: (await import(url("pyodide.asm.mjs", "text/javascript"))).default,
    stdin: () => null,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of Object.keys(files).filter((name) => /\.whl$|^course/.test(name))) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  return pyodide.pyimport("coursekit.runtime.worker").respond;
}

let respond;
onmessage = async ({ data }) => {
  try {
    if (data.files) respond = await start(data.files);
    postMessage({ answer: data.files ? "null" : respond(data.request) });
  } catch (error) {
    postMessage({ crash: `${error}`.trim().split("\n").pop() });
  }
};
