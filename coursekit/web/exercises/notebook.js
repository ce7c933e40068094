// "Download my answers": the blank notebook, with the reader's answers in their cells.

/** @import {Answer} from "./answer.js" */
import { python } from "../python/python.js";
import { download, make, messageOf, one } from "../shared/dom.js";
import { announce } from "../store/store.js";
import { fetchJson } from "./files.js";

/**
 * @param {HTMLElement} panel
 * @param {Answer[]} answers
 * @param {string} address Of the blank notebook.
 * @param {string} file
 */
export function offerNotebook(panel, answers, address, file) {
  const problem = one(panel, '[data-part="problem"]');

  async function save() {
    const notebook = await fetchJson(address);
    announce(); // another tab's last keys may not have been heard yet
    const contested = answers.filter((answer) => answer.contested());
    if (contested.length) {
      const refusal = "Nothing was downloaded: these answers have two versions. Delete one of each, and try again.";
      return problem.replaceChildren(refusal, ...contested.map(linkTo));
    }
    for (const cell of notebook.cells) {
      cell.source = answers.find((answer) => answer.cell === cell.id)?.work() || cell.source;
    }
    download(file, notebook, "application/x-ipynb+json");
  }

  one(panel, '[data-part="download"]').addEventListener("click", () => {
    problem.replaceChildren();
    save().catch((error) => {
      problem.textContent = location.protocol === "file:" ? python.missing : messageOf(error);
    });
  });
}

/** @param {Answer} answer */
function linkTo({ element }) {
  const section = element.closest("section") ?? element;
  return make("a", { href: `#${section.id}` }, one(section, "h2").textContent.replace(/#$/, ""));
}
