
const scenarios = data("scenarios");
const results = new Map([["fail", "Failed"], ["undecided", "Error"], ["unsettled", "Passed at times"], ["missed", "Tracked miss"], ["pass", "Passed"], ["none", "Not graded"]]);
const rank = (s) => [...results.keys()].indexOf(s.result);
const forAgent = scenarios.some((s) => s.passes.length);

// facts writes a record as lines of "path: value".
function facts(value, path = "") {
  if (value === null || typeof value !== "object") return path || value !== null ? [`${path}${path && ": "}${value}`] : [];
  return Object.entries(value).flatMap(([key, item]) => facts(item, path ? `${path}.${key}` : key));
}

function eventCards(s) {
  const citing = (e) => s.findings.filter((f) => f.events.includes(e.id)).map((f) => f.family);
  return s.events.map((text) => JSON.parse(text, (_, value, context) => (typeof value === "number" ? context?.source ?? value : value))).map((e) => ({
    tone: "tp", tag: citing(e).length ? "Cited" : "",
    title: [e.actor, e.action || e.event_type, e.target].filter(Boolean).join(" → ") || e.id,
    note: joined(e.id, e.timestamp, e.source, e.event_type, e.severity, citing(e).length > 0 && "cited by " + [...new Set(citing(e))].join(", ")),
    text: [...facts(e.metadata), ...facts(e.raw ?? null)].join("\n"),
  }));
}

const findingCard = (f) => ({
  title: f.family, text: f.title, tone: "fail", tag: f.unknown.length ? "No such event: " + f.unknown.join(", ") : "",
  note: joined(f.actor, f.events.slice(0, 20).join(", ") + (f.events.length > 20 ? ` and ${f.events.length - 20} more` : "")),
});

const detailOf = (s) => [
  ["Expected", s.expected],
  ["Verdict", forAgent ? s.passes.map((p) => ({ tone: p.result, tag: `run-${p.run}`, title: `${results.get(p.result)}: ${p.got}`, text: p.reason }))
    : joined(results.get(s.result), s.why)],
  ["Findings", s.findings.length ? [...s.findings.map(findingCard), s.moreFindings > 0 && `${count(s.moreFindings)} more are in tables/case_findings.parquet.`] : s.result !== "undecided" && "None."],
  ["Events", [...(s.cards ??= eventCards(s)), s.moreEvents > 0 && `${count(s.moreEvents)} more are in the scenario's file, and in tables/cases.parquet.`]],
  ["Baseline", /[[:]["\d]/.test(s.baseline) ? s.baseline : "Empty."],
  ...s.passes.filter((p) => p.file).map((p) => [`Transcript of run-${p.run}`,
    [...p.transcript, { title: p.cut ? "This is cut short. Open the whole transcript" : "Open it as JSON, with the system prompts", href: p.file }]]),
  ["Transcript", forAgent && !s.passes.some((p) => p.file) && "None: no model was asked, or the program gave none."],
  ["File", s.path],
];

list({
  id: "scenarios", noun: ["scenario", "scenarios"], hint: "name, rule, or any text of an event",
  items: () => scenarios,
  key: (s) => s.id,
  facets: [
    { name: "show", label: "Result", chips: true, of: (s) => s.result, choices: [...results] },
    { name: "kind", label: "Kind", of: (s) => s.kind, choices: [["attack", "Attack"], ["benign", "Benign"]] },
    { name: "category", label: "Category", of: (s) => s.category },
    { name: "family", label: forAgent ? "Family" : "Rule", of: (s) => s.families, choices: byId("data-families") ? data("families") : [] },
    forAgent ? { name: "pass", label: "In a pass", of: (s) => s.passes.map((p) => `run-${p.run}: ${results.get(p.result).toLowerCase()}`) }
      : { name: "fired", label: "Fired", of: (s) => s.fired },
  ],
  sorts: [
    { name: "result", label: "Failures first", by: (a, b) => rank(a) - rank(b) || natural(a.id, b.id) },
    { name: "name", label: "By name", by: (a, b) => natural(a.id, b.id) },
  ],
  line: (s) => ({
    tone: s.result, title: s.id, aside: joined(s.kind, s.category !== "(none)" && s.category),
    tag: s.result === "unsettled" ? `Passed ${s.passes.filter((p) => p.result === "pass").length} of ${s.passes.length}` : results.get(s.result),
    note: forAgent ? joined("expected: " + s.expected, s.why) : s.why || s.expected,
  }),
  detail: detailOf,
  summary: (items, { fired }) => fired?.length > 0 &&
    el("span", "", " · alerts: ", el("b", "", count(items.flatMap((s) => s.fired).filter((family) => fired.includes(family)).length))),
});
