
const experiments = data("experiments");
const entries = data("entries");
const tests = data("tests");
const named = new Map(experiments.map((experiment, place) => [experiment.name, Object.assign(experiment, { place })]));
for (const experiment of experiments) experiment.figuresOn = new Map(experiment.figures.map((f) => [f.target, f]));
const kinds = new Map([["only-a", "Only A"], ["only-b", "Only B"], ["both", "Both"], ["neither", "Neither"]]);
const order = [...kinds.keys()];

const entryFacts = (entry) => joined(severityText(entry), entry.cwe);

// unfinished keeps a run that failed on a target from being read as one that looked and found nothing.
function unfinished(experiment, target) {
  const n = experiment.figuresOn.get(target)?.unfinished;
  return n ? ` (${n} of ${plural(experiment.runs, "run")} missing, failed or timed out)` : "";
}

function outcome({ experiment, reach }) {
  const absent = reach.elsewhere ? "matched elsewhere" : "missed";
  const text = reach.runs ? `found in ${reach.runs} of ${plural(experiment.runs, "run")}` : absent;
  return text + unfinished(experiment, entries[reach.entry].target);
}

function sideDetail(side, entry) {
  const { titles = [], more, elsewhere } = side.reach;
  const { name, page } = side.experiment;
  return {
    title: name, href: page && page + address.to("entries", { target: entry.target, open: `${entry.target}/${entry.id}` }),
    note: outcome(side) + (elsewhere ? ": a finding described it, but is paired with another entry" : ""),
    text: [...titles, more && "and others"].filter(Boolean).join("\n"),
  };
}

// join pairs up the entries that both experiments were scored on.
function join(chosen) {
  const [a, b] = [named.get(chosen.a), named.get(chosen.b)];
  const ofB = new Map(b.reach.map((reach) => [reach.entry, reach]));
  return a.reach.filter((reach) => ofB.has(reach.entry)).map((mine) => {
    const theirs = ofB.get(mine.entry);
    return {
      entry: entries[mine.entry],
      kind: mine.runs ? (theirs.runs ? "both" : "only-a") : (theirs.runs ? "only-b" : "neither"),
      a: { experiment: a, reach: mine },
      b: { experiment: b, reach: theirs },
    };
  });
}

// described names the side that was not credited with an entry, though a finding of its own matched it.
const described = (item) => [item.a.reach.elsewhere && "a", item.b.reach.elsewhere && "b"].filter(Boolean);

function describedToo(kind, items) {
  const other = { "only-a": "b", "only-b": "a" }[kind];
  const n = items.filter((item) => described(item).includes(other)).length;
  return n > 0 && `(${other.toUpperCase()} described ${count(n)} of them too)`;
}

// figures sets the two side by side: on the one target that is chosen, else on all.
function figures(a, b, targets) {
  const target = targets.length === 1 ? targets[0] : "";
  const cells = (tag, first, texts) => el("tr", "", el(tag, "name pinned", first), texts.map((text) => el(tag, "", text)));
  const titles = data("figures");
  const line = (side, { name, page, figuresOn }) => cells("td", [el("b", "", side + " "), page ? link(page, name) : name],
    figuresOn.get(target)?.texts ?? titles.map(() => "n/a"));
  return el("div", "scroll", el("table", "brief",
    el("thead", "", cells("th", target ? `On ${target}` : "On all targets", titles)), el("tbody", "", line("A", a), line("B", b))));
}

function about(chosen) {
  const [a, b] = [named.get(chosen.a), named.get(chosen.b)];
  if (a === b) return el("p", "warning", "A and B are the same experiment.");
  const unshared = a.reach.length + b.reach.length - 2 * join(chosen).length;
  const pair = tests.filter((t) => [a.place, b.place].every((place) => place === t.a || place === t.b));
  return [
    figures(a, b, chosen.target),
    ...[a, b].map((e) => chosen.target.length === 1 && unfinished(e, chosen.target[0]) &&
      el("p", "note unfinished", `${e.name} did not finish here${unfinished(e, chosen.target[0])}.`)),
    pair.length > 0 && folded("tests", chosen.target.length ? `Tests over all targets, not just ${chosen.target.join(" and ")}` : "Tests of the differences, over all targets",
      definitions(pair.map((t) => [t.metric, el("div", "", t.sentence, el("div", "note", t.interval))]))),
    !pair.length && el("p", "note", "This comparison holds no test of these two."),
    unshared > 0 && el("p", "note", `Left out: ${plural(unshared, "entry", "entries")} that only one of the two was scored on.`),
  ];
}

const names = experiments.map(({ name }) => [name, name]);
const firstBut = (name) => (experiments.find((experiment) => experiment.name !== name) ?? experiments[0]).name;
const lead = ({ a, b }) => a.reach.runs / a.experiment.runs - b.reach.runs / b.experiment.runs;
for (const { reach } of experiments) for (const one of reach) one.runs ??= 0;

list({
  id: "pairs", noun: ["entry", "entries"], hint: "entry, CWE or finding title", first: 25,
  settings: [{ name: "a", label: "A", choices: names }, { name: "b", label: "B", choices: names, initial: ({ a }) => firstBut(a) }],
  items: join,
  key: ({ entry }) => `${entry.target}/${entry.id}`,
  facets: [
    { name: "show", label: "Found by", chips: true, of: (item) => item.kind, choices: [...kinds], remark: describedToo },
    { name: "target", label: "Target", of: (item) => item.entry.target, choices: experiments.flatMap((e) => e.figures.map((f) => f.target)).filter(Boolean) },
    { name: "severity", label: "Severity", of: (item) => severityOf(item.entry), choices: severitiesIn(entries) },
    { name: "described", label: "Uncredited", of: described, choices: [["a", "A described it"], ["b", "B described it"]] },
  ],
  sorts: [
    { name: "finder", label: "Who found it", by: (x, y) => order.indexOf(x.kind) - order.indexOf(y.kind) || bySeverity(x.entry, y.entry) },
    { name: "severity", label: "Most severe", by: (x, y) => bySeverity(x.entry, y.entry) },
    { name: "lead", label: "A's lead", by: (x, y) => lead(y) - lead(x) },
  ],
  about,
  line: ({ entry, kind, a, b }) => ({
    tone: kind, tag: kinds.get(kind), title: entry.name, note: `A: ${outcome(a)} · B: ${outcome(b)}`, aside: joined(entry.target, entry.severity),
  }),
  detail: ({ entry, a, b }) => [["Entry", joined(entry.id, entryFacts(entry))], ["A", sideDetail(a, entry)], ["B", sideDetail(b, entry)]],
});
