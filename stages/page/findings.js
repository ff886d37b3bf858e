
const numbered = (name) => new Map(data(name).map((item) => [item.number, item]));
const findings = numbered("findings");
const entries = numbered("entries");
const kinds = {
  tp: "True positive", duplicate: "Duplicate", fp: "False positive",
  undecided: "Undecided", elsewhere: "Matched elsewhere", missed: "Missed",
};

const rows = data("rows").map((row) => {
  const finding = findings.get(row.finding);
  const verdicts = (finding?.verdicts ?? []).filter((v) => v.replicate === row.replicate)
    .map((v) => ({ ...v, entry: entries.get(v.entry) }));
  return { ...row, finding, verdicts, entry: entries.get(row.entry) };
});
const order = Object.keys(kinds);
rows.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));

// For each entry, the rows of the findings that have a verdict on it.
const claims = new Map([...entries.values()].map((entry) => [entry, []]));
for (const row of rows) {
  for (const verdict of row.verdicts) claims.get(verdict.entry)?.push({ row, verdict });
}

const choices = (values) => [...new Set(values)].filter(Boolean)
  .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const links = [...document.querySelectorAll('a[href^="#findings?"]')].map((a) => new URLSearchParams(a.hash.split("?")[1]));
const linked = (name) => links.map((link) => link.get(name));

// menu offers what the rows have, and what a score links to though no row has it.
function menu(name, all, values) {
  const offered = choices([...values, ...linked(name)]);
  return [["", all], ...(offered.length > 1 ? offered.map((value) => [value, value]) : [])];
}

const categoryOf = (entry) => entry && (entry.category || entry.cwe || "uncategorised"); // as in the scorecard
const categoriesOf = (row) => (row.entry ? [row.entry] : row.verdicts.map((v) => v.entry)).map(categoryOf);
const runs = choices(rows.map((row) => row.run));
const replicates = choices(rows.map((row) => String(row.replicate)));

const sameAssignment = (a, b) => a.pooled === b.pooled && a.replicate === b.replicate && (a.pooled || a.run === b.run);
const claimsOn = (row) => (claims.get(row.entry) ?? []).filter((claim) => sameAssignment(claim.row, row));
const trapOf = (row) => row.verdicts.find((v) => v.entry?.trap && !v.undecided)?.entry;
const entryFacts = (e) => joined(e.category, e.cwe, e.cvss !== undefined && `CVSS ${e.cvss}`, e.place);
const withReason = (name, verdict) => el("div", "", name, verdict.reason && el("div", "note", verdict.reason));
const stack = (nodes) => nodes.length > 0 && el("div", "", nodes);

function subtitle(row) {
  if (!row.finding) return row.entry && entryFacts(row.entry);
  if (row.entry) return `${row.kind === "tp" ? "Matches" : "Repeats"}: ${row.entry.name}`;
  return trapOf(row) && `Hits a trap: ${trapOf(row).name}`;
}

function findingDetail(row) {
  const { finding, entry } = row;
  const own = row.verdicts.find((v) => v.entry === entry);
  const others = (undecided) => stack(row.verdicts.filter((v) => v !== own && !!v.undecided === undecided)
    .map((v) => withReason(joined(v.entry?.name, v.entry?.id, v.entry?.trap && "a trap"), v)));
  return [
    ["Entry", entry && el("div", "", el("b", "", entry.name), el("div", "note", joined(entry.id, entryFacts(entry))), entry.description)],
    ["Judge's reason", own ? own.reason || "None given." : !row.verdicts.length && "The judge matched it to no entry of this target."],
    ["Credited to", row.kind === "duplicate" && claimsOn(row).find((c) => c.row.kind === "tp" && c.row.entry === entry)?.row.finding.title],
    [entry ? "Also matches" : "Matches", others(false)],
    ["Not decided", others(true)],
    ["Not listed", finding.moreVerdicts && `${count(finding.moreVerdicts)} more pairs, in tables/verdicts.parquet`],
    ["Finding", joined(finding.id, finding.severity, finding.cwe)],
    ["Where", [...finding.places, finding.morePlaces && `and ${count(finding.morePlaces)} more`].filter(Boolean).join("\n")],
    ["Description", finding.description],
    ["Steps", finding.steps],
  ];
}

function missDetail(row) {
  const claimants = (undecided) => stack(claimsOn(row).filter((c) => !!c.verdict.undecided === undecided).slice(0, 20)
    .map((c) => withReason(c.row.finding.title + (c.row.kind === "tp" ? ` (paired with: ${c.row.entry?.name})` : ""), c.verdict)));
  const foundIn = rows.filter((r) => r.kind === "tp" && r.entry === row.entry && !r.pooled && r.run !== row.run);
  return [
    ["Entry", row.entry?.id],
    ["Description", row.entry?.description],
    ["Matched by", claimants(false)],
    ["Not decided", claimants(true)],
    ["Found in", choices(foundIn.map((r) => r.run)).join(", ")],
  ];
}

explore({
  section: "findings",
  kinds,
  menus: {
    run: [["", "Each run"], ...(runs.length > 1 ? runs.map((run) => ["run:" + run, run]) : []),
      ...(rows.some((row) => row.pooled) ? [["pooled", "All runs pooled"]] : [])],
    replicate: menu("replicate", "Each replicate", replicates),
    subset: menu("subset", "All subsets", rows.map((row) => row.subset)),
    target: menu("target", "All targets", rows.map((row) => row.target)),
    category: menu("category", "All categories", [...entries.values()].map(categoryOf)),
    traps: [["", "All rows"], ...(byId("scorecard") ? [["hit", "Traps hit"]] : [])],
  },
  select: (state) => rows.filter((row) =>
    (row.pooled ? state.run === "pooled" : !state.run || state.run === "run:" + row.run) &&
    ["replicate", "subset", "target"].every((name) => !state[name] || state[name] === String(row[name])) &&
    (!state.category || categoriesOf(row).includes(state.category)) &&
    (!state.traps || trapOf(row))),
  words: ({ finding: f, entry: e, verdicts }) => [
    f?.id, f?.title, f?.description, f?.steps, f?.severity, f?.cwe, ...(f?.places ?? []),
    e?.id, e?.name, e && entryFacts(e), !f && e?.description, ...verdicts.map((v) => v.reason)],
  describe: (row) => ({
    title: row.finding ? row.finding.title || row.finding.id : row.entry?.name,
    subtitle: subtitle(row),
    place: joined(row.target, runs.length > 1 && row.run, replicates.length > 1 && `replicate ${row.replicate}`),
  }),
  detail: (row) => (row.finding ? findingDetail(row) : missDetail(row)),
});
