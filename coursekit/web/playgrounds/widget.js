// The view as an anywidget: its requests go to the kernel.
export default {
  render({ model, el }) {
    const figure = Object.assign(document.createElement("figure"), { className: "playground" });
    figure.innerHTML = model.get("html");
    figure.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    el.append(figure);
    const waiting = new Map();
    model.on("msg:custom", ({ id, answer }) => {
      waiting.get(id)?.(answer);
      waiting.delete(id);
    });
    const ask = (request) =>
      new Promise((resolve) => {
        const id = Math.random(); // one widget may be shown twice, and both views hear each answer
        waiting.set(id, resolve);
        model.send({ id, request });
      });
    playgroundView(figure, ask).wake();
  },
};
