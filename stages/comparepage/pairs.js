
const experiments = data("experiments");
const entries = data("entries");
const tests = data("tests");
const kinds = { "only-a": "Only A", "only-b": "Only B", both: "Both", neither: "Neither" };
const order = Object.keys(kinds);

const entryFacts = (e) => joined(e.id, e.cwe, e.cvss !== undefined && `CVSS ${e.cvss}`);

function outcome({ experiment, reach }) {
  if (reach.runs) return `found in ${reach.runs} of ${experiment.runs} ${experiment.runs === 1 ? "run" : "runs"}`;
  return reach.elsewhere ? "matched elsewhere" : "missed";
}

function sideDetail(side) {
  const { titles = [], more, elsewhere } = side.reach;
  return el("div", "", el("b", "", side.experiment.name), ": " + outcome(side),
    elsewhere && ". A finding matched this entry, but is paired with another.",
    titles.length > 0 && el("ul", "", titles.map((title) => el("li", "", title)), more && el("li", "note", "and others")));
}

// join pairs up the entries that both experiments were scored on.
function join(a, b) {
  const ofB = new Map(b.reach.map((reach) => [reach.entry, reach]));
  return a.reach.filter((reach) => ofB.has(reach.entry)).map((mine) => {
    const theirs = ofB.get(mine.entry);
    return {
      entry: entries[mine.entry],
      kind: mine.runs ? (theirs.runs ? "both" : "only-a") : (theirs.runs ? "only-b" : "neither"),
      a: { experiment: a, reach: mine },
      b: { experiment: b, reach: theirs },
    };
  }).sort((x, y) => order.indexOf(x.kind) - order.indexOf(y.kind));
}

function introduce(a, b, shared) {
  const unshared = experiments[a].reach.length + experiments[b].reach.length - 2 * shared;
  byId("about").replaceChildren(definitions([
    ["A", el("b", "", experiments[a].name)],
    ["B", el("b", "", experiments[b].name)],
    ...tests.filter((t) => t.a === Math.min(a, b) && t.b === Math.max(a, b)).map((t) => [t.metric, el("div", "", t.sentence,
      t.interval && el("div", "note", `95% interval of ${t.a === a ? "A less B" : "B less A"}: ${t.interval} points`))]),
    ["Left out", unshared > 0 && `Entries that only one of the two was scored on: ${count(unshared)}`],
  ]));
}

const places = experiments.map((e, place) => [String(place), e.name]);
const targets = [...new Set(entries.map((e) => e.target))];

explore({
  section: "pairs",
  kinds,
  menus: {
    a: places,
    b: places,
    target: [["", "All targets"], ...(targets.length > 1 ? targets.map((target) => [target, target]) : [])],
  },
  defaults: { b: "1" },
  select(state) {
    const [a, b] = [Number(state.a), Number(state.b)];
    const items = join(experiments[a], experiments[b]);
    introduce(a, b, items.length);
    return items.filter((item) => !state.target || item.entry.target === state.target);
  },
  words: ({ entry, a, b }) => [entry.name, entryFacts(entry), ...(a.reach.titles ?? []), ...(b.reach.titles ?? [])],
  describe: ({ entry, a, b }) => ({
    title: entry.name,
    subtitle: `A: ${outcome(a)} · B: ${outcome(b)}`,
    place: entry.target,
  }),
  detail: ({ entry, a, b }) => [["Entry", entryFacts(entry)], ["A", sideDetail(a)], ["B", sideDetail(b)]],
});
