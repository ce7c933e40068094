// A line that names `np.` or has an @ is NumPy, and means what it would there. This puts it into the parser's signs.

/** @type {[RegExp, string][]} */
const SPELLINGS = [
  [/\b(?:np|numpy|math|linalg)\./g, ""],
  [/\barray\b/g, ""],
  [/ for \w in range\(\w+\)/g, ""], // the sum finds its own index
  [/\.dot\(/g, " @ ("],
  [/(\([^()]*\))\.(sum|mean)\(\)/g, "$2$1"],
  [/(?<!\*)\*(?!\*)/g, "⊛"], // entry by entry
];

/** @param {string} text */
export const fromNumPy = (text) =>
  /\b(?:np|numpy)\.|\bmath\.|@|\.dot\(|\.(?:sum|mean)\(\)| in range\(/.test(text)
    ? SPELLINGS.reduce((now, [from, to]) => now.replace(from, to), text)
    : text;
