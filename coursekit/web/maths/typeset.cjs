// Runs MathJax, whose folder is the argument. Reads a JSON list of [TeX, displayed].
// Writes each formula as HTML and as plain text, or for an empty list the style sheet that all share.
const folder = process.argv[2];
const LOWERED = ["0123456789+−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"];
const RAISED = ["0123456789+−⊤∗′dhikmnNqxz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ*′ᵈʰⁱᵏᵐⁿᴺᵠˣᶻ"];

function small(text, [from, to], otherwise) {
  const letters = [...text].map((letter) => to[from.indexOf(letter)]);
  return letters.every(Boolean) ? letters.join("") : otherwise;
}

// A formula on one line, for the excerpts of search results.
function plain(node) {
  if (node.isToken) return node.getText().replace(/[\u2061-\u2064]/g, "").replace(/^[=<>≤≥≈≠∈]$/, " $& ").replace(/^(,|ln|log)$/, "$& ");
  const parts = node.childNodes.map((child) => (child ? plain(child) : ""));
  const whole = (text) => ([...text].length > 1 ? `(${text})` : text);
  const below = (text) => small(text, LOWERED, `_${whole(text)}`);
  const above = (text) => small(text, RAISED, `^${whole(text)}`);
  if (node.kind === "mfrac") return parts.map(whole).join(node.attributes.get("linethickness") == 0 ? ", " : "/");
  if (node.kind === "msqrt") return `√${whole(parts.join(""))}`;
  if (node.kind === "mtable") return "…";
  if (node.kind === "mover" && parts[1] === "^") return `${parts[0]}\u0302`;
  if (node.kind === "mover") return `${parts[0]}${{ "¯": "\u0304", "~": "\u0303" }[parts[1]] ?? ""}`;
  if ("sub" in node) return parts[0] + below(parts[node.sub] ?? "") + above(parts[node.sup] ?? "");
  return parts.join("");
}

require(`${folder}/node-main.js`)
  .init({
    loader: { paths: { mathjax: folder }, load: ["input/tex-full", "output/chtml", "a11y/assistive-mml"] },
    tex: { packages: { "[-]": ["noerrors", "noundefined", "bussproofs", "colorv2", "physics"] } },
    chtml: { adaptiveCSS: false, fontURL: "fonts", matchFontHeight: false, scale: 1.1 },
  })
  .then((MathJax) => {
    const { adaptor, input } = MathJax.startup;
    let parsed;
    input[0].postFilters.add(({ data }) => void (parsed = data.root));
    const formulas = JSON.parse(require("node:fs").readFileSync(0, "utf8")).map(([tex, display]) => {
      const html = adaptor.outerHTML(MathJax.tex2chtml(tex, { display }));
      return { html, plain: display ? " … " : plain(parsed) };
    });
    process.stdout.write(JSON.stringify(formulas.length ? formulas : adaptor.textContent(MathJax.chtmlStylesheet())));
  });
