// The view of a drill or a question. `renew` is asked for new numbers, and `keep` is told what to remember.

function drillView(box, { renew, keep = () => {} }) {
  const part = (name) => box.querySelector(`[data-part=${name}]`);
  const status = box.querySelector("[role=status]");
  const fields = () => [...box.querySelectorAll(".drill-answer")];
  const inputs = () => [...box.querySelectorAll("input")];
  const typed = () => inputs().map((input) => (input.type === "radio" ? input.checked : input.value));
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let variant, helped; // by the steps, or by trying an option

  function unmark(changed = fields()) {
    for (const element of [box, ...changed]) delete element.dataset.result;
    status.replaceChildren();
  }

  function showSteps(open) {
    Object.assign(part("steps"), { innerHTML: open ? variant.steps : "", hidden: !open });
    part("show").setAttribute("aria-expanded", open);
    for (const wide of box.querySelectorAll(".drill-formula")) if (wide.scrollWidth > wide.clientWidth) wide.tabIndex = 0;
  }

  function show(next, state = {}) {
    [variant, helped] = [next, Boolean(state.helped)];
    part("task").innerHTML = variant.task;
    inputs().forEach((input, i) => (input[input.type === "radio" ? "checked" : "value"] = state.typed?.[i] ?? ""));
    unmark();
    showSteps(false);
  }

  const marks = () =>
    fields().map((field, i) => {
      const picked = [field.querySelector(":checked")?.value ?? ""];
      const texts = [...field.querySelectorAll("[type=text]")].map((input) => input.value);
      return markAnswer(variant.answers[i], texts.length ? texts : picked);
    });

  // Returns the marks. An answer that is empty or unreadable is not wrong.
  function check() {
    const all = marks();
    const count = (result) => all.filter((mark) => mark.result === result).length;
    const result = count("wrong") ? "wrong" : count("right") === all.length ? "right" : null;
    unmark();
    if (result) box.dataset.result = result;
    const headline = all.length > 1 && count("right") ? `${count("right")} of ${all.length} right.` : result ? "Not yet." : "";
    const unaided = helped && part("new") ? " To pass it, solve new numbers without help." : "";
    status.append(make("b", { textContent: result === "right" ? `Right.${unaided}` : headline }));
    all.forEach(({ result, reason, note }, i) => {
      fields()[i].dataset.result = result;
      if (result === "empty") note = variant.answers[i].kind === "pick" ? "Choose an option." : "Fill this in.";
      if (!reason && !note) return;
      const line = status.appendChild(make("p", reason ? { innerHTML: reason } : { textContent: note }));
      if (all.length > 1) line.prepend(`(${String.fromCharCode(97 + i)}) `);
    });
    if (result === "wrong" || (result && !helped)) keep({ passed: result === "right" });
    helped ||= all.some(({ result }, i) => result === "wrong" && variant.answers[i].kind === "pick");
    keep({ helped, solved: result === "right" });
    return all;
  }

  box.addEventListener("submit", (event) => (event.preventDefault(), box.matches(".examined") || check()));
  box.addEventListener("input", ({ target }) => (unmark([target.closest(".drill-answer")]), keep({ typed: typed() })));
  part("new")?.addEventListener("click", renew);
  part("show").addEventListener("click", () => {
    showSteps(part("steps").hidden);
    keep({ helped: (helped = true) });
  });
  return { show, check, marks, typed };
}
