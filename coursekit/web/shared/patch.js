// Redraws a picture by changing only what differs. What is the same stays, and needs no new layout.

/**
 * @param {Element} old
 * @param {string} html What is to be inside it.
 */
export function patch(old, html) {
  const next = /** @type {Element} */ (old.cloneNode());
  next.innerHTML = html;
  patchChildren(old, next);
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function patchChildren(old, next) {
  const [before, after] = [[...old.childNodes], [...next.childNodes]];
  if (before.length !== after.length) {
    let rest = null;
    while (before.at(-1)?.isEqualNode(after.at(-1) ?? null)) {
      rest = before.pop() ?? null;
      after.pop();
    }
    for (const node of before.splice(after.length)) node.remove();
    for (const node of after.splice(before.length)) old.insertBefore(node, rest);
  }
  for (const [i, node] of before.entries()) {
    if (!node.isEqualNode(after[i])) patchNode(node, after[i]);
  }
}

/**
 * @param {ChildNode} node
 * @param {ChildNode} wanted
 */
function patchNode(node, wanted) {
  if (!(node instanceof Element && wanted instanceof Element)) return node.replaceWith(wanted);
  const names = node.getAttributeNames();
  if (node.nodeName !== wanted.nodeName || `${names}` !== `${wanted.getAttributeNames()}`) {
    return node.replaceWith(wanted);
  }
  for (const name of names) {
    const value = wanted.getAttribute(name) ?? "";
    if (value !== node.getAttribute(name)) node.setAttribute(name, value);
  }
  if (node.firstChild || wanted.firstChild) patchChildren(node, wanted);
}
