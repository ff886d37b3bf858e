
const button = (text, key, onclick) => Object.assign(el("button", "", text, el("kbd", "", key)), { onclick });
const [state, message, findingPane, entryRows] = ["count", "message", "finding", "entries"].map((name) => el("div", name));
const search = Object.assign(el("input"), { type: "search", name: "q", placeholder: "Search the entries ( / )", ariaLabel: "Search the entries" });
const picker = Object.assign(el("input"), { type: "file", accept: ".json", hidden: true });
const noneButton = button("No entry", "n", none);
const maxShown = 200;
let at = 0;

message.role = "status";
byId("desk").append(
  el("div", "toolbar",
    el("div", "controls", button("Previous", "←", () => go(at - 1)), noneButton, button("Next", "Enter", next),
      button("Save", "s", save), button("Open", "o", () => picker.click()), picker),
    state, message),
  el("div", "panes", findingPane, el("div", "", search, entryRows)));

const boxes = () => [...entryRows.querySelectorAll("input")];
const say = (text) => message.replaceChildren(text && el("p", "warning", text));

function go(to) {
  if (to < 0 || to >= findings.length) return;
  document.activeElement.blur();
  address.set("label", { finding: String(to + 1), q: "" });
  if (byId("desk").getBoundingClientRect().top < 0) byId("label").scrollIntoView();
}

function next() {
  if (!labels.get(findings[at])) return say("Choose an entry, or press n if the finding describes none.");
  const open = [...findings.slice(at), ...findings].find((f) => !labels.get(f));
  if (open) go(findings.indexOf(open));
}

function none() {
  labels.set(findings[at], []);
  drawLabels();
  next();
}

function toggle(id) {
  const before = labels.get(findings[at]) ?? [];
  const after = before.includes(id) ? before.filter((other) => other !== id) : [...before, id];
  labels.set(findings[at], after.length ? after : undefined);
  drawLabels();
}

function save() {
  labels.save();
  const left = findings.length - labels.done();
  say(left ? `Your browser is saving annotations.json, with ${plural(left, "finding")} still to label.`
    : "Your browser is saving annotations.json. Move it into this page's folder, under that name, and run assay audit --apply on the folder.");
}

picker.onchange = async () => {
  try {
    const taken = labels.load(await picker.files[0].text());
    drawLabels();
    say(`Took ${plural(taken, "label")} from the file.`);
  } catch (error) {
    say(`The file could not be read: ${error.message}`);
  }
  picker.value = "";
};

// drawLabels shows what is chosen, and leaves the focus where it is.
function drawLabels() {
  const [chosen, done] = [labels.get(findings[at]), labels.done()];
  for (const box of boxes()) box.checked = !!chosen?.includes(box.value);
  noneButton.ariaPressed = String(chosen?.length === 0);
  state.replaceChildren(el("b", "", `Finding ${at + 1} of ${findings.length}`), " · " + joined(
    !chosen ? "no label yet" : chosen.length ? plural(chosen.length, "entry", "entries") + " chosen" : "describes no entry", `${done} labelled`));
  byId("progress").replaceChildren(...findings.map((f, i) => Object.assign(
    link(address.to("label", { finding: String(i + 1) }), `${i + 1}${labels.get(f) ? " ✓" : ""}`),
    { className: labels.get(f) ? "done" : "", title: spell(f.title), ariaCurrent: String(i === at) })));
  say(labels.atRisk() ? "This browser does not keep the labels. Save before you close or reload the page."
    : done === findings.length ? "Every finding is labelled. Press s to save annotations.json." : "");
}

function entryRow(entry, i) {
  const box = Object.assign(el("input"), { type: "checkbox", value: entry.id, onchange: () => toggle(entry.id) });
  const row = el("label", "entry", box, i < 9 ? el("kbd", "", String(i + 1)) : el("span"), render({ title: entry.name, note: joined(...entry.facts), text: entry.text }));
  return Object.assign(row, { title: spell(entry.text) });
}

address.watch("label", (chosen) => {
  const asked = chosen.get("finding");
  const known = findings[asked - 1] !== undefined;
  at = known ? asked - 1 : Math.max(findings.findIndex((f) => !labels.get(f)), 0);
  const f = findings[at];
  Object.assign(findingPane, { scrollTop: 0, tabIndex: 0 });
  findingPane.replaceChildren(el("h3", "", f.title), el("p", "note", joined(f.target, f.severity, f.cwes, f.uuid)),
    definitions([["Where", f.places.join("\n")], ["Description", f.description], ["Steps", f.steps]]));

  search.value = chosen.get("q") ?? "";
  const terms = searchTerms(search.value);
  const found = f.entries.map((e) => entries[e]).filter((e) => terms.every((test) => test([e.name, ...e.facts, e.text].join("\n").toLowerCase())));
  const shown = found.slice(0, maxShown);
  // What is chosen stays in view, whatever the search.
  const kept = f.entries.map((e) => entries[e]).filter((e) => labels.get(f)?.includes(e.id) && !shown.includes(e));
  entryRows.replaceChildren(
    el("p", "note", `${shown.length} of the target's ${plural(f.entries.length, "entry", "entries")}, the likeliest first${kept.length ? ", and those chosen" : ""}. Choose with 1 to 9, or with ↓ and Space.`),
    ...[...shown, ...kept].map(entryRow));
  drawLabels();
  if (asked && !known) say(`The address names finding “${asked}”, which this sample does not have.`);
});

search.oninput = () => address.set("label", { finding: String(at + 1), q: search.value }, { replace: true });
addEventListener("storage", drawLabels);

function move(step) {
  const all = boxes();
  const box = all[Math.max(all.indexOf(document.activeElement) + step, 0)];
  box?.focus({ preventScroll: true });
  box?.parentNode.scrollIntoView({ block: "nearest" });
}

function leaveSearch() {
  search.blur();
  move(1);
}

function clearSearch() {
  search.value = "";
  search.oninput();
  search.blur();
}

const searchKeys = { Enter: leaveSearch, ArrowDown: leaveSearch, Escape: clearSearch };
const keys = {
  Enter: next, n: none, 0: none, s: save, o: () => picker.click(), "/": () => { search.focus(); search.select(); }, Escape: clearSearch,
  ArrowLeft: () => go(at - 1), ArrowRight: () => go(at + 1), ArrowDown: () => move(1), ArrowUp: () => move(-1),
};
for (let digit = 1; digit <= 9; digit++) keys[digit] = () => boxes()[digit - 1]?.click();

addEventListener("keydown", (event) => {
  const action = (event.target === search ? searchKeys : keys)[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || (event.key === "Enter" && event.target.closest("a, button"))) return;
  event.preventDefault();
  // A key that is held down must not label findings that nobody has read.
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
