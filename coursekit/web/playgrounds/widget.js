// The view as an anywidget: its requests go to the kernel.

/** @import {Answer, Ask} from "./session.js" */
import { one } from "../shared/dom.js";
import { playgroundView } from "./view.js";

/**
 * @typedef {object} Model
 * @property {(name: "html") => string} get
 * @property {(event: "msg:custom", listener: (reply: {id: number, answer: Answer}) => void) => void} on
 * @property {(message: object) => void} send
 */

export default {
  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    el.innerHTML = model.get("html");
    /** @type {Map<number, (answer: Answer) => void>} */
    const waiting = new Map();
    model.on("msg:custom", ({ id, answer }) => {
      waiting.get(id)?.(answer);
      waiting.delete(id);
    });
    /** @type {Ask} */
    const ask = (request) =>
      new Promise((resolve) => {
        const id = Math.random(); // one widget may be shown twice, and both views hear each answer
        waiting.set(id, resolve);
        model.send({ id, request });
      });
    playgroundView(one(el, "figure"), ask).wake();
  },
};
