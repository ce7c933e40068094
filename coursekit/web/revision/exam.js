// The mock exam. It is stored as {tasks: [{name, variant, typed}], marked}, so a reload loses nothing.

(() => {
  const [form, paper, finish, status] = revisionPart("exam").children;
  const shuffled = (list) => list.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
  let [exam, views] = [saved.get("exam"), []];

  const ticks = chapters.map(({ title }) => {
    const tick = element("input", { type: "checkbox", checked: true });
    form.querySelector("fieldset").append(element("label", {}, tick, title));
    return tick;
  });

  // The chapters take turns, so that each has its share.
  function draw(chosen, kind, count) {
    const piles = shuffled(chosen).map(({ items }) => shuffled(items.filter((item) => item.kind === kind)));
    return Array.from({ length: count }, (_, turn) => piles.flatMap((pile) => pile[turn] ?? [])).flat().slice(0, count);
  }

  async function lay() {
    status.textContent = "Loading…";
    exam.tasks = exam.tasks.filter(({ name }) => catalogue.has(name)); // a later release may drop one
    const boxes = await Promise.all(exam.tasks.map(({ name }) => boxOf(catalogue.get(name))));
    views = exam.tasks.map((task, i) => {
      const { variants } = practice[task.name];
      const keep = ({ typed }) => typed && ((task.typed = typed), saved.put("exam", exam));
      const view = drillView(boxes[i], { keep });
      task.variant ??= Math.floor(Math.random() * variants.length);
      boxes[i].classList.add("examined");
      view.show(variants[task.variant % variants.length], task);
      return view;
    });
    paper.replaceChildren(...boxes.map((box, i) => element("div", {}, element("h3", {}, `${i + 1} of ${boxes.length}`), box)));
    saved.put("exam", exam);
    [finish.hidden, status.textContent] = [false, ""];
    if (exam.marked) showMarks();
  }

  function showMarks() {
    const marks = views.flatMap((view, i) => {
      const [item, box] = [catalogue.get(exam.tasks[i].name), paper.children[i].lastElementChild];
      box.classList.replace("examined", "marked");
      box.querySelectorAll("input").forEach((input) => (input.disabled = true));
      box.previousElementSibling.append(": ", element("span", { innerHTML: item.title }));
      box.after(element("p", {}, linkToText(item)));
      return view.check();
    });
    finish.hidden = true;
    status.textContent = `You scored ${marks.filter(({ result }) => result === "right").length} of ${marks.length}. Each answer above is marked, and has a link to the text.`;
  }

  finish.addEventListener("click", () => {
    const results = views.map((view) => view.marks().map(({ result }) => result));
    const where = (result) => results.flatMap((all, i) => (all.includes(result) ? i + 1 : [])).join(", ");
    const [unreadable] = views.flatMap((view) => view.marks()).filter(({ result }) => result === "unreadable");
    if (unreadable) return void (status.textContent = `Look again at number ${where("unreadable")}: ${unreadable.note}`);
    if (where("empty") && !confirm(`Answers are missing in number ${where("empty")}. Finish all the same?`)) return;
    results.forEach((all, i) => saved.update(exam.tasks[i].name, { passed: all.every((result) => result === "right") }));
    saved.put("exam", Object.assign(exam, { marked: true }));
    showMarks();
    showRevision();
    status.focus();
  });

  const report = ({ message }) => (status.textContent = message);
  form.addEventListener("submit", () => {
    const [chosen, drills] = [chapters.filter((_, i) => ticks[i].checked), Number(form.querySelector("select").value)];
    if (!chosen.length) return report({ message: "Choose at least one chapter." });
    if (!exam.marked && exam.tasks?.some(({ typed }) => typed) && !confirm("Give up the exam that you have begun?")) return;
    exam = { tasks: [...draw(chosen, "question", 2 * drills), ...draw(chosen, "drill", drills)].map(({ name }) => ({ name })) };
    lay().catch(report);
  });
  if (Array.isArray(exam.tasks)) lay().then(() => dispatchEvent(new Event("laid"))).catch(report);
})();
