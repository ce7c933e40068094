// The view as an anywidget: the kernel draws its numbers.
export default {
  render({ model, el }) {
    el.innerHTML = model.get("box");
    const box = el.firstElementChild;
    box.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    const view = drillView(box, { renew: () => model.send({}) });
    const show = () => view.show(model.get("variant"));
    model.on("change:variant", show);
    show();
  },
};
