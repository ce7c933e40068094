// Make the children of `old` like those of `next`. What is the same stays, and needs no new layout.
function patchFigure(old, next) {
  const [before, after] = [[...old.childNodes], [...next.childNodes]];
  let rest = null;
  if (before.length !== after.length) {
    while (before.at(-1)?.isEqualNode(after.at(-1) ?? null)) [rest] = [before.pop(), after.pop()];
    for (const node of before.splice(after.length)) node.remove();
    for (const node of after.splice(before.length)) old.insertBefore(node, rest);
  }
  before.forEach((node, i) => {
    const wanted = after[i];
    if (node.isEqualNode(wanted)) return;
    const names = node.getAttributeNames?.();
    const alike = names && node.nodeName === wanted.nodeName && `${names}` === `${wanted.getAttributeNames()}`;
    if (!alike) return node.replaceWith(wanted);
    for (const name of names) {
      const value = wanted.getAttribute(name);
      if (value !== node.getAttribute(name)) node.setAttribute(name, value);
    }
    if (node.firstChild || wanted.firstChild) patchFigure(node, wanted);
  });
}
