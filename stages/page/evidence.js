
// What the page's three lists share: the tables, joined, and the words for an entry.
const entries = data("entries");
const findings = new Map(data("findings").map((finding) => [finding.number, finding]));
const attempts = data("attempts");
const entryAt = (number) => entries[number - 1];

const outcomes = new Map([
  ["tp", "True positive"], ["duplicate", "Duplicate"], ["fp", "False positive"],
  ["undecided", "Undecided"], ["elsewhere", "Matched elsewhere"], ["missed", "Missed"],
]);
const distinct = (values) => [...new Set(values)];
const runs = distinct(attempts.map((a) => a.run)).sort(natural);
const replicatesOf = new Map(attempts.map((a) => [a.run, a.replicates]));
const replicates = Array.from({ length: Math.max(1, ...replicatesOf.values()) }, (_, i) => String(i + 1));
const attemptAt = new Map(attempts.map((a) => [a.run + "\n" + a.target, a]));
const attemptOf = (run, target) => attemptAt.get(run + "\n" + target);

// A trial is what is assigned in one go: a run in a replicate, or all runs pooled.
const trialOf = ({ pooled, run, replicate }) => (pooled ? `${replicate}` : `${replicate}/${run}`);

// fateOf says what became of an entry in a trial: its own row, and the findings with a verdict on it.
function fateOf(entry, trial) {
  entry.fates ??= new Map();
  if (!entry.fates.has(trial)) entry.fates.set(trial, { matches: [], undecided: [] });
  return entry.fates.get(trial);
}

const rows = data("rows");
for (const row of rows) {
  row.finding = findings.get(row.finding);
  row.entry = entryAt(row.entry);
  row.trial = trialOf(row);
  row.verdicts = (row.finding?.verdicts ?? []).filter((verdict) => verdict.replicate === row.replicate);
  if (row.entry && row.kind !== "duplicate") fateOf(row.entry, row.trial).row = row;
  for (const verdict of row.verdicts) fateOf(entryAt(verdict.entry), row.trial)[verdict.undecided ? "undecided" : "matches"].push({ row, verdict });
}

const categoryOf = (entry) => entry && (entry.category || entry.cwe || "uncategorised"); // as in the scorecard
const entryFacts = (entry) => (entry.facts ??= joined(severityText(entry), entry.category, !entry.category?.includes(entry.cwe) && entry.cwe, entry.place));
const titleOf = (finding) => finding.title || finding.id;
const whenOf = ({ run, replicate }) => joined(runs.length > 1 && run, replicates.length > 1 && `replicate ${replicate}`);

const entryKey = (entry) => `${entry.target}/${entry.id}`;
const rowKey = (row) => (row.key ??= [row.run, row.replicate, ...(row.finding ? [row.finding.id] : ["missed", entryKey(row.entry)])].filter(Boolean).join("/"));
const entryLink = (entry) => (entry.link ??= !entry.trap && byId("entries") && address.to("entries", { target: entry.target, open: entryKey(entry) }));
const rowLink = (row) => (row.link ??= address.to("findings", { runs: row.pooled && "pooled", target: (row.finding ?? row.entry).target, open: rowKey(row) }));

const statusText = (run, target) => ({
  missing: "The run left no findings file for this target.", empty: "The run reported nothing on this target.",
  failed: "The run failed on this target.", timeout: "The run timed out on this target.",
})[attemptOf(run, target)?.status];

// claimCards lists the findings that have a verdict on an entry.
function claimCards(claims) {
  const most = 20;
  return [...claims.slice(0, most).map(({ row, verdict }) => ({
    title: titleOf(row.finding), href: rowLink(row), note: row.kind === "tp" && `Paired with: ${row.entry.name}`, text: verdict.reason ?? verdict.remark,
  })), claims.length > most && `and ${count(claims.length - most)} more`];
}

// meanOver tells how a list of several runs' rows gives a table's mean. Replicates are averaged first, as in the scores.
function meanOver(items, chosen, weight = () => 1) {
  const pooled = chosen.runs === "pooled";
  const taken = pooled ? [""] : chosen.run.length ? distinct(chosen.run) : runs;
  const repeats = (run) => distinct(chosen.replicate).length || (pooled ? Math.min(...replicatesOf.values()) : replicatesOf.get(run));
  const sums = new Map(taken.map((run) => [run, 0]));
  for (const item of items) sums.set(pooled ? "" : item.run, sums.get(pooled ? "" : item.run) + weight(item));
  const most = Math.max(...taken.map(repeats));
  return {
    mean: taken.reduce((total, run) => total + sums.get(run) / repeats(run), 0) / taken.length,
    over: [taken.length > 1 && plural(taken.length, "run"), most > 1 && plural(most, "replicate")].filter(Boolean).join(" and "),
  };
}

function meanSummary(items, chosen, weight) {
  const { mean, over } = meanOver(items, chosen, weight);
  return over ? [` over ${over}, a mean of `, el("b", "", count(mean))] : [];
}

const trialFacets = [
  { name: "run", label: "Run", of: (item) => item.run, choices: runs },
  { name: "replicate", label: "Replicate", of: (item) => String(item.replicate), choices: replicates },
];

const placeFacets = (placeOf) => [
  { name: "subset", label: "Subset", of: (item) => placeOf(item).subset, choices: distinct(attempts.map((a) => a.subset)) },
  { name: "target", label: "Target", of: (item) => placeOf(item).target, choices: distinct(attempts.map((a) => a.target)) },
];
