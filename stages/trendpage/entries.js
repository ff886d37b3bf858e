
const steps = new Map(data("steps").map((step, place) => [step.name, { ...step, place }]));
const entries = data("entries");
const kinds = new Map([["gained", "Gained"], ["lost", "Lost"]]);
const stepOf = (entry) => steps.get(entry.step);
const finderOf = (entry) => (entry.kind === "gained" ? stepOf(entry) : steps.get(stepOf(entry).previous));
const foundText = (entry) => `found in ${entry.runs_found} of ${plural(finderOf(entry).runs, "run")}`;

function side(experiment, entry) {
  return {
    title: experiment.name, href: experiment.page && experiment.page + address.to("entries", { target: entry.target, open: `${entry.target}/${entry.truth_id}` }),
    note: joined(experiment.date, experiment === finderOf(entry) ? foundText(entry) : "missed"),
  };
}

list({
  id: "entries", noun: ["change", "changes"], hint: "entry, target or experiment", first: 25,
  items: () => entries,
  key: (entry) => `${entry.step}/${entry.target}/${entry.truth_id}`,
  facets: [
    { name: "show", label: "Change", chips: true, of: (entry) => entry.kind, choices: [...kinds] },
    { name: "step", label: "Step to", of: (entry) => entry.step, choices: [...steps.values()].filter((step) => step.previous).map((step) => step.name) },
    { name: "support", label: "Support", of: (entry) => stepOf(entry).support },
    { name: "target", label: "Target", of: (entry) => entry.target },
  ],
  sorts: [
    { name: "latest", label: "Latest first", by: (a, b) => natural(stepOf(b).date, stepOf(a).date) || stepOf(b).place - stepOf(a).place },
    { name: "severity", label: "Most severe", by: (a, b) => (b.cvss ?? 0) - (a.cvss ?? 0) },
  ],
  line: (entry) => ({
    tone: entry.kind, tag: kinds.get(entry.kind), title: entry.name,
    note: `${entry.step}: ` + (entry.kind === "gained" ? foundText(entry) : `missed; before, ${foundText(entry)}`),
    aside: joined(entry.target, entry.cvss !== null && `CVSS ${entry.cvss}`),
  }),
  detail: (entry) => [["Entry", entry.truth_id], ["Before", side(steps.get(stepOf(entry).previous), entry)], ["After", side(stepOf(entry), entry)]],
});
