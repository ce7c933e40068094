// Starts Pyodide from the files that the page has downloaded, then answers requests one by one.

/** @import {Message} from "./python.js" */

/** @type {(request: string, listener: (printed: string) => void) => string} */
let respond;

/** @param {Record<string, Blob>} files */
async function start(files) {
  const load = (/** @type {string} */ name) =>
    import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  // Pyodide fetches its own files by name. It gets ours, so a restart needs no network.
  self.fetch = async (address) =>
    new Response(files[`${address}`.replace(/.*\//, "")], { headers: { "Content-Type": "application/wasm" } });
  // If the browser refuses the WebAssembly, Pyodide only logs that, and waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => {
    const instance = instantiateStreaming(...given);
    instance.catch(crash);
    return instance;
  };
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await load("pyodide.mjs");
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location.href).href,
    createPyodideModule: (await load("pyodide.asm.mjs")).default,
    stdin: () => null,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of Object.keys(files).filter((name) => /\.whl$|^course/.test(name))) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  return pyodide.pyimport("coursekit.runtime.worker").respond;
}

/** @param {unknown} error */
const crash = (error) => postMessage({ crash: `${error}`.trim().split("\n").pop() });

addEventListener("message", async (/** @type {MessageEvent<Message>} */ { data }) => {
  try {
    if ("files" in data) respond = await start(data.files);
    postMessage({ answer: "files" in data ? "null" : respond(data.request, (printed) => postMessage({ printed })) });
  } catch (error) {
    crash(error);
  }
});
