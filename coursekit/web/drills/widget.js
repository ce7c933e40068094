// The view as an anywidget: the kernel draws its numbers.

import { one } from "../shared/dom.js";
import { KINDS } from "./kinds.js";
import { DrillView } from "./view.js";

export default {
  /** @param {{model: any, el: HTMLElement}} widget */
  render({ model, el }) {
    el.innerHTML = model.get("box");
    const view = new DrillView(one(el, "form"), KINDS);
    view.box.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    view.box.addEventListener("keydown", (event) => event.stopPropagation()); // and Enter, even so
    view.box.addEventListener("submit", () => view.showMarks(view.marks()));
    el.querySelector("[data-part=new]")?.addEventListener("click", () => model.send({}));
    let drawn = 0;
    const show = () => view.show(model.get("variant"), ++drawn);
    model.on("change:variant", show);
    show();
  },
};
