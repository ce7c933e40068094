// The page's Python: one download, kept in the browser's cache, and one worker that can be ended.

const python = (() => {
  const here = document.currentScript.src;
  const { runtime, editor, worker: workerName } = JSON.parse(document.currentScript.dataset.settings);
  const folder = new URL("../runtime/", here);
  const entries = Object.entries(runtime ?? {});
  const total = (what) => entries.reduce((sum, [, file]) => sum + file[what], 0);
  const SECONDS = 8;
  const listeners = new Set();
  let [files, session, queue] = [null, null, Promise.resolve()];

  const missing = !runtime
    ? "This copy of the book was built without Python. To add it, run: make serve"
    : location.protocol === "file:"
      ? "A page opened from a file cannot run Python. To serve the book, run: make serve"
      : null;

  async function download() {
    // A private window may have no cache, and a full disk no room. The download works without.
    const cache = await window.caches?.open(`coursekit ${folder.pathname}`).catch(() => null);
    const address = ([name, { version }]) => new URL(`${name}?v=${version}`, folder).href;
    const received = {};
    const get = async ([name, file]) => {
      const url = address([name, file]);
      const kept = await cache?.match(url);
      if (kept) return ((received[name] = file.size), [name, await kept.blob()]);
      const response = await fetch(url, { cache: cache ? "no-store" : "default" });
      const chunks = [];
      for (const reader = response.body.getReader(); ; ) {
        const { done, value } = await reader.read();
        if (done) break;
        chunks.push(value);
        received[name] = (received[name] ?? 0) + value.length;
        const share = Object.values(received).reduce((a, b) => a + b) / total("size");
        listeners.forEach((tell) => tell(`Downloading Python, ${size}: ${Math.floor(100 * share)}%`, share));
      }
      const blob = new Blob(chunks);
      if (!response.ok || blob.size !== file.size) throw new Error(`${name} did not arrive whole`);
      await cache?.put(url, new Response(blob)).catch(() => null);
      return [name, blob];
    };
    const found = Object.fromEntries(await Promise.all(entries.map(get)));
    const wanted = entries.map(address);
    for (const old of (await cache?.keys()) ?? []) if (!wanted.includes(old.url)) cache.delete(old);
    return found;
  }

  // Send one message, and wait for the reply. A worker that fails or overruns is ended.
  function send(current, message, seconds) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => current.end(`it ran for ${seconds} s; is there an endless loop?`), seconds * 1000);
      current.end = (reason) => {
        clearTimeout(timer);
        current.worker.terminate();
        if (session === current) session = null;
        reject(new Error(reason));
      };
      current.worker.onerror = () => current.end("its worker could not be loaded");
      current.worker.onmessage = ({ data }) => {
        if (data.crash) return current.end(`Python crashed (${data.crash})`);
        clearTimeout(timer);
        current.end = null;
        resolve(JSON.parse(data.answer));
      };
      current.worker.postMessage(message);
    });
  }

  async function boot(current) {
    try {
      files ??= await download();
      listeners.forEach((tell) => tell("Starting Python…"));
      current.worker = new Worker(new URL(workerName, here), { type: "module" });
      await send(current, { files }, 120);
      return current;
    } catch (error) {
      if (session === current) session = null;
      throw new Error(`Python could not be loaded (${error.message}). Check your connection and try again, or reload.`);
    }
  }

  // Resolves once Python runs. Meanwhile `tell` hears a sentence, and the share that has arrived.
  async function ready(tell = () => {}) {
    if (missing) throw new Error(missing);
    listeners.add(tell);
    if (!session) (session = {}).started = boot(session);
    return session.started.finally(() => listeners.delete(tell));
  }

  const size = `${Math.round(total("gzipped") / 1e6)} MB`;
  return {
    missing,
    size,
    editor: editor && new URL(editor, here),
    ready,
    // Requests take turns. `begun` is given a function that stops this one.
    ask(request, begun = () => {}) {
      const answer = queue.then(async () => {
        const current = await ready();
        const reply = send(current, { request: JSON.stringify(request) }, SECONDS);
        begun(() => current.end?.("you pressed Stop"));
        return reply.catch((error) => {
          ready().catch(() => null); // a new worker starts while the reader mends the code
          throw new Error(`Stopped: ${error.message}`);
        });
      });
      queue = answer.catch(() => null);
      return answer;
    },
  };
})();
