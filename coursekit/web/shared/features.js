// A page declares its features, and its one script starts each with its settings.

/** @param {Record<string, (settings: any) => void>} features In the order of starting. */
export function startFeatures(features) {
  const declared = JSON.parse(document.currentScript?.dataset.features ?? "{}");
  for (const [name, start] of Object.entries(features)) {
    try {
      if (name in declared) start(declared[name]);
    } catch (error) {
      reportError(error); // one broken feature leaves the others working
    }
  }
}
