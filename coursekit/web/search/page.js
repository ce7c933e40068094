export function start() {
// Sphinx finds the sections that have every word. This adds spellings and synonyms, ranks, and shows excerpts.

const BRITISH = [
  [/(?<!\bs|\bres|\bpr)([iy])z(?=e|at|ing)/g, "$1s"],
  [/(neighb|col|behavi|tum|fav)or/g, "$1our"],
  [/\bcenter(ed|ing)\b/g, "centr$1"],
  [/\bcenter/g, "centre"],
  [/(label|model|cancel)(ed|ing)/g, "$1l$2"],
  [/\b(quadratic|linear) program\b/g, "$1 programme"],
  [/\bgray/g, "grey"],
  [/(\d) ?x ?(\d)/g, "$1×$2"],
];
const CHINESE = /\p{Script=Han}/u;
const british = (text) => BRITISH.reduce((now, [from, to]) => now.replace(from, to), text.toLowerCase());
const stem = (word) => new Stemmer().stemWord(word.toLowerCase());
const stems = (text) => splitQuery(text).filter((word) => !stopwords.includes(word.toLowerCase())).map(stem);

// The same for "Hold-out", "holdout" and "hold outs"; but no stem, so "normal" is not "normalise".
const nameOf = (text) => british(text).replace(/['’]s\b|s$|[^\p{L}\p{N}]/gu, "").replace(/e$/, "");

// The sections for `query`, best first, each with a pattern for the words to mark in it.
function findSections(query) {
  const { sections, glossary } = Search._index;
  const [wanted, scores, phrases] = [nameOf(query), new Map(), new Set([british(query), query.toLowerCase()])];
  const add = (url, score) => url in sections && scores.set(url, (scores.get(url) ?? 0) + score);
  if (!wanted) return [];

  const exact = glossary.filter(({ names }) => names.some((name) => nameOf(name) === wanted));
  const shared = (name) => CHINESE.test(name) && (nameOf(name).includes(wanted) || wanted.includes(nameOf(name)));
  const near = glossary.filter(({ names }) => CHINESE.test(query) && names.some(shared));
  const terms = exact.length ? exact : near;
  for (const { names } of terms) phrases.add(british(names[0])).add(names.find((name) => CHINESE.test(name)) ?? "");
  terms.forEach(({ url }, i) => add(url, 1000 - i));
  for (const { url } of near) add(url, 10);
  phrases.delete("");
  for (const url of /[_.]/.test(query) ? Object.keys(sections) : []) if (`.${sections[url].title}`.endsWith(`.${query}`)) add(url, 2000); // a name in code

  const words = new Set([...phrases].flatMap(stems));
  for (const phrase of phrases) {
    const all = stems(phrase);
    const found = CHINESE.test(phrase)
      ? Object.keys(sections).filter((url) => sections[url].text.includes(phrase))
      : Search.performTermsSearch(new Set(all), new Set()).map(([url]) => url);
    for (const url of found) {
      const [title, text] = [stems(sections[url].title), stems(sections[url].text)];
      const times = (among) => among.filter((_, i) => all.every((word, j) => among[i + j] === word)).length;
      const lesson = /exercises\/|practice\/|appendix\/|#(summary|beside-the-textbooks|further-reading)/.test(url) ? 0.25 : 1;
      add(url, lesson * (1 + Math.min(times(text), 12) + (times(title) ? 12 + 12 / title.length : 0)));
    }
  }

  const ranked = [...scores].sort((a, b) => b[1] - a[1]);
  return ranked.map(([url]) => {
    const { title, text } = sections[url];
    const whole = `${title} ${text}`;
    const present = [...phrases].filter((phrase) => wordsPattern([phrase]).test(whole));
    const single = splitQuery(whole.toLowerCase()).filter((word) => words.has(stem(word)) || (wanted.length > 3 && word.includes(wanted)));
    const several = present.filter((phrase) => splitQuery(phrase).length > 1);
    return { url, ...sections[url], marks: [...new Set([...present, ...(several.length ? [] : single)])].slice(0, 8) };
  });
}

// About two lines round the first marked word, from the start of its sentence if that is near.
function excerpt(text, marks) {
  const at = marks.length ? Math.max(0, text.search(wordsPattern(marks))) : 0;
  const sentence = text.slice(0, at).search(/(?<=^|[.?!] )[^.?!]{0,110}$/);
  const start = sentence >= 0 ? sentence : text.lastIndexOf(" ", Math.max(0, at - 60)) + 1;
  const end = text.indexOf(" ", start + 200);
  return `${sentence < 0 && start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
}

Search.query = (query) => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const found = findSections(query.trim());
  for (const { url, title, page, text, marks } of found.slice(0, 40)) {
    const href = url.replace("#", `?${new URLSearchParams(marks.map((word) => ["mark", word]))}#`);
    const item = Search.output.appendChild(make("li"));
    item.append(make("a", { href, textContent: title }), make("small", { textContent: page === title ? "" : page }));
    item.append(make("p", { className: "context", textContent: excerpt(text, marks) }));
    markWords(item, marks);
  }
  Search.stopPulse();
  Search.title.textContent = found.length ? `${found.length} section${found.length > 1 ? "s" : ""}` : "Nothing found";
  Search.status.textContent = found.length > 40 ? "These are the best 40." : found.length ? "" : "Try fewer words, or a term from the glossary, in English or Chinese.";
};
}
