// Turns a mouse, a finger and the keys into a playground's edits. Places are in a panel's pixels.

function pointerGestures(panel, edit) {
  let press = null;
  let lastTap = {};

  const locate = ({ clientX, clientY }, finger) => {
    const toPanel = panel.firstChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPanel);
    return { at: [x, y], mark: edit.nearest([x, y], (finger ? 20 : 11) * toPanel.a) };
  };
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  // A finger scrolls the page, unless it comes down on something that it can move.
  const holdPage = (event) => {
    if (event.cancelable && press && (press.mark || press.draws)) event.preventDefault();
  };
  panel.addEventListener("touchstart", holdPage, { passive: false });

  panel.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    const finger = event.pointerType !== "mouse";
    edit.attend();
    const { at, mark } = locate(event, finger);
    const draws = !finger || edit.drawing();
    press = mark || edit.inside(at) ? { at, mark: finger && draws ? null : mark, draws } : null;
    if (!press) return;
    event.preventDefault();
    panel.setPointerCapture(event.pointerId);
    if (press.mark) edit.choose(mark.key, !finger);
  });

  panel.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const { at, mark } = locate(event);
    if (!press) return void (panel.style.cursor = mark ? "grab" : edit.inside(at) ? "crosshair" : "");
    const distance = apart(at, press.at);
    if (press.mark && (press.moved || distance > 2)) {
      edit.move(at.map((value, i) => value - press.at[i] + press.mark.at[i]), press.moved);
      press.moved = true;
    } else if (!press.mark && press.draws && distance > 14 && edit.inside(at)) {
      if (!press.moved) edit.add(press.at);
      edit.add(at, true);
      Object.assign(press, { at, moved: true });
    }
  });

  panel.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    const tapped = press && !press.moved && apart(locate(event).at, press.at) < 14;
    const twice = tapped && event.timeStamp - lastTap.time < 500 && apart(press.at, lastTap.at) < 10;
    const relabels = twice && lastTap.mark && press.mark?.key === lastTap.mark.key;
    if (relabels) edit.relabel();
    else if (tapped && !twice && !press.mark) edit.add(press.at);
    lastTap = tapped && !relabels ? { ...press, time: event.timeStamp } : {};
    press = null;
  });
  panel.addEventListener("pointercancel", () => (press = null));
}

function keyGestures(panel, edit) {
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  const keys = {
    n: () => edit.next(1),
    p: () => edit.next(-1),
    a: () => edit.add(),
    c: edit.relabel,
    enter: edit.relabel,
    " ": edit.relabel,
    delete: edit.remove,
    backspace: edit.remove,
  };
  panel.addEventListener("keydown", (event) => {
    const [key, steps] = [event.key.toLowerCase(), arrows[event.key]];
    const command = event.ctrlKey || event.metaKey;
    if (command && key === "z") edit.undo();
    else if (command || event.altKey) return;
    else if (steps) edit.nudge(steps.map((step) => step * (event.shiftKey ? 5 : 1)), event.repeat);
    else if (keys[key]) keys[key]();
    else return;
    event.preventDefault();
    event.stopPropagation(); // the theme turns the page on an arrow key
  });
}
