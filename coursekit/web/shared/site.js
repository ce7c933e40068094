// Where the site is. It may be under any path of a server, or in a folder.

const script = /** @type {HTMLScriptElement} */ (document.currentScript); // it is in _static/bundles/

export const siteRoot = new URL("../../", script.src).pathname;

/** This page's path from the site's root, such as "chapters/svm.html". */
export const thisPage = location.pathname.slice(siteRoot.length);
