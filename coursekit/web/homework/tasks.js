// The tasks of a homework page. Each shows a student's work, and gives back what they have done.

/**
 * `texts` has what the marker takes for each part, and `photos` are JPEGs in base64.
 * @typedef {{texts: string[][], photos: string[]}} Work
 * @typedef {{key: string, box: HTMLElement, work: Work}} Task
 */
import { KINDS } from "../drills/kinds.js";
import { DrillView } from "../drills/view.js";
import { numberAsRead } from "../numbers/reading.js";
import { all, make, messageOf, one } from "../shared/dom.js";
import { variantOf } from "./variants.js";

const MOST_PIXELS = 1600 * 1200; // at which handwriting on a whole sheet is still clear
const TYPED = "[type=text], [type=hidden]";

/** @type {(box: HTMLElement, key: string, student: string) => Promise<Task>} */
export async function drillTask(box, key, student) {
  const packed = Uint8Array.from(atob(box.dataset.variants ?? ""), (letter) => letter.charCodeAt(0));
  const variants = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const view = new DrillView(box, KINDS);
  view.show(variants[variantOf(student, key, variants.length)], -1);
  const numbers = view.fields.filter(({ element }) => element.matches(":not(.formula):has([type=text])"));
  const showReadings = numbers.map(({ element, answer }) => {
    const line = element.insertAdjacentElement("afterend", make("small", { className: "number-read" }));
    const read = () => all(element, TYPED, HTMLInputElement).map(({ value }) => numberAsRead(answer.kind, value));
    return () => {
      line?.replaceChildren(read().filter(Boolean).join("; ").replace(/^./, "Read as $&"));
      line?.classList.toggle("unread", line.textContent.includes("unreadable"));
    };
  });
  for (const show of showReadings) box.addEventListener("input", show);
  return {
    key,
    box,
    get work() {
      const texts = view.fields.map(({ element }) => [
        ...all(element, TYPED, HTMLInputElement).map(({ value }) => value),
        ...(element.querySelector("[type=radio]")
          ? [element.querySelector(":checked")?.getAttribute("value") ?? ""]
          : []),
      ]);
      return { texts, photos: [] };
    },
    set work({ texts }) {
      for (const [i, { element }] of view.fields.entries()) {
        for (const [j, input] of all(element, TYPED, HTMLInputElement).entries()) input.value = texts[i]?.[j] ?? "";
        for (const radio of all(element, "[type=radio]", HTMLInputElement))
          radio.checked = radio.value === texts[i]?.at(-1);
      }
      view.paint();
      for (const show of showReadings) show();
    },
  };
}

/** @type {(box: HTMLElement, key: string) => Task} */
export function writtenTask(box, key) {
  const [text, album] = [one(box, "textarea", HTMLTextAreaElement), one(box, ".photos")];
  const [picker, status] = [one(box, "[type=file]", HTMLInputElement), one(box, "[role=status]")];
  const changed = () => text.dispatchEvent(new Event("input", { bubbles: true }));
  const framed = (/** @type {string} */ photo) =>
    make(
      "figure",
      {},
      make("img", { src: `data:image/jpeg;base64,${photo}`, alt: "Your photo" }),
      make("button", { type: "button" }, "Remove this photo"),
    );
  album.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !confirm("Remove this photo?")) return;
    target.parentElement?.remove();
    changed();
  });
  picker.addEventListener("change", async () => {
    const waiting = make("p", {}, "Adding your photos…");
    waiting.setAttribute("aria-busy", "true");
    status.replaceChildren(waiting);
    picker.disabled = true;
    for (const file of picker.files ?? []) {
      const refuse = (/** @type {unknown} */ fault) =>
        status.append(make("p", {}, `${file.name} was not added: give a JPEG or a PNG. (${messageOf(fault)})`));
      await shrunk(file).then((photo) => album.append(framed(photo)), refuse);
      changed();
    }
    Object.assign(picker, { value: "", disabled: false });
    waiting.remove();
  });
  return {
    key,
    box,
    get work() {
      return { texts: [[text.value]], photos: all(album, "img", HTMLImageElement).map(({ src }) => src.split(",")[1]) };
    },
    set work({ texts, photos }) {
      text.value = texts[0]?.[0] ?? "";
      album.replaceChildren(...photos.map(framed));
    },
  };
}

/**
 * Upright, on white, and without the place and the time that a camera records.
 * @param {File} file
 */
async function shrunk(file) {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / image.width / image.height));
  const canvas = make("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
  const pen = Object.assign(canvas.getContext("2d") ?? {}, { fillStyle: "white", imageSmoothingQuality: "high" });
  if (!(pen instanceof CanvasRenderingContext2D)) throw new Error("There is no memory for it.");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.75).split(",")[1];
}
