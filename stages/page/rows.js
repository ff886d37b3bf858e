
// The list of findings and misses: a row for each assignment.
{
  const placeOf = (row) => row.finding ?? row.entry;
  const trapOf = (row) => row.verdicts.filter((v) => !v.undecided).map((v) => entryAt(v.entry)).find((entry) => entry.trap);
  const nearestOf = (row) => (row.finding.nearest ?? []).map(entryAt);
  // A finding that matches no entry is filed under the trap that it hit, else the entry that it is most like.
  const filedUnder = (row) => row.entry ?? trapOf(row) ?? nearestOf(row)[0];

  function note(row) {
    if (!row.finding) return entryFacts(row.entry);
    if (row.entry) return `${row.kind === "tp" ? "Matches" : "Repeats"}: ${row.entry.name}`;
    if (trapOf(row)) return `Hits a trap: ${trapOf(row).name}`;
    const [nearest] = nearestOf(row);
    return nearest && `Nearest entry: ${nearest.name} (${fateText(nearest, row).tag.toLowerCase()})`;
  }

  function fateText(entry, row) {
    const where = row.pooled ? "the pooled runs" : "this run";
    if (entry.trap) return { tone: "avoided", tag: "A trap" };
    return fateOf(entry, row.trial).row?.kind === "tp" ? { tone: "found", tag: `Found by ${where}` } : { tone: "missed", tag: `Missed by ${where}` };
  }

  const entryCard = (entry) => ({ title: entry.name, href: entryLink(entry), note: joined(entryFacts(entry), entry.id), text: entry.description });

  function findingDetail(row) {
    const { finding, entry } = row;
    const own = row.verdicts.find((v) => entryAt(v.entry) === entry);
    const others = (undecided) => row.verdicts.filter((v) => v !== own && !!v.undecided === undecided).map((v) => {
      const other = entryAt(v.entry);
      return { title: other.name, href: entryLink(other), ...fateText(other, row), note: other.id, text: v.reason ?? v.remark };
    });
    const credited = row.kind === "duplicate" && fateOf(entry, row.trial).row;
    const strict = entryAt(row.strict);
    return [
      ["Entry", entry && entryCard(entry)],
      ["Judge's reason", own?.reason],
      ["Verdict", own ? own.remark : row.kind === "fp" && !row.verdicts.length && "No entry of this target matches it."],
      ["Credited to", credited?.finding && { title: titleOf(credited.finding), href: rowLink(credited) }],
      [entry ? "Also matches" : "Matches", others(false)],
      ["Not decided", others(true)],
      ["Not listed", finding.moreVerdicts && `${count(finding.moreVerdicts)} more pairs, in tables/verdicts.parquet`],
      ["Strictly counted as", strict && (strict !== entry || row.kind !== "tp") && strict.name],
      ["Finding", joined(finding.id, finding.severity && `reported as ${finding.severity}`, finding.cwe)],
      ["Where", [...finding.places ?? [], finding.morePlaces && `and ${count(finding.morePlaces)} more`].filter(Boolean).join("\n")],
      ["Description", finding.description],
      ["Nearest entries", !entry && (finding.unmeasured ? "Not worked out: there are too many false positives and entries."
        : nearestOf(row).map((near) => ({ ...entryCard(near), ...fateText(near, row) })))],
      ["Steps", finding.steps],
    ];
  }

  function missDetail(row) {
    const { matches, undecided } = fateOf(row.entry, row.trial);
    return [
      ["Entry", entryCard(row.entry)],
      ["Run", statusText(row.run, row.entry.target)],
      ["Matched by", claimCards(matches)],
      ["Not decided", claimCards(undecided)],
      ["Other runs", runs.length > 1 && byId("entries") && !row.pooled &&
        `${(row.entry.foundBy ?? []).filter((run) => run !== row.run).length} of ${runs.length - 1} found it.`],
    ];
  }

  // Where the dataset skips failed attempts, their misses are no rows, and the target's other runs stand for them.
  const skipped = new Map();
  for (const { target } of attempts.filter((a) => a.skipped)) skipped.set(target, (skipped.get(target) ?? 0) + 1);
  const counted = (row) => row.finding || !attemptOf(row.run, row.entry.target)?.skipped;

  function summary(items, chosen) {
    const scaled = skipped.size > 0 && !chosen.run.length && !chosen.runs;
    const share = (row) => (scaled ? runs.length / (runs.length - (skipped.get(placeOf(row).target) ?? 0)) : 1);
    const words = [...meanSummary(items, chosen, share), scaled && " over each target's completed attempts"];
    if (items.every((row) => row.kind === "tp")) {
      words.push(", for a severity score of ", el("b", "", count(meanOver(items, chosen, (row) => share(row) * row.entry.points).mean)));
    }
    return words;
  }

  // Every run has a row for each of its misses. The list of entries has each once.
  function missesOnce({ show, run, subset, target, category, severity }) {
    if (runs.length < 2 || !byId("entries") || !show.some((kind) => kind === "missed" || kind === "elsewhere")) return null;
    const missed = run.length ? { missedby: run } : { found: ["some", "one", "none"] };
    return ["An entry has a row for each run that missed it. ", link(address.to("entries", { subset, target, category, severity, ...missed }), "List each entry once.")];
  }

  const order = [...outcomes.keys()];
  const unfiled = {};
  const bySevere = (a, b) => bySeverity(a.entry ?? unfiled, b.entry ?? unfiled) || (a.entry?.number ?? 0) - (b.entry?.number ?? 0);
  const title = (row) => (row.finding ? titleOf(row.finding) : row.entry.name);

  list({
    id: "findings", hint: "title, text, entry, CWE or run",
    settings: [{ name: "runs", label: "Runs", choices: [["", "Each alone"], ...(rows.some((row) => row.pooled) ? [["pooled", "Pooled"]] : [])] }],
    items: (chosen) => rows.filter((row) => !!row.pooled === (chosen.runs === "pooled") && counted(row)),
    key: rowKey,
    facets: [
      { name: "show", label: "Outcome", chips: true, of: (row) => row.kind, choices: [...outcomes], note: missesOnce },
      ...trialFacets,
      ...placeFacets(placeOf),
      {
        name: "category", label: "Category", of: (row) => categoryOf(filedUnder(row)), choices: distinct(entries.map(categoryOf)).sort(natural),
        note: ({ show }) => (!show.length || show.includes("fp")) && "A false positive is filed under the trap that it hit, or else its nearest entry.",
      },
      {
        name: "severity", label: "Entry's severity", of: (row) => row.entry && severityOf(row.entry), choices: severitiesIn(entries),
        note: ({ show }) => (!show.length || show.includes("fp") || show.includes("undecided")) && "A finding that matches no entry has no entry's severity, and is left out.",
      },
      {
        name: "strict", label: "Strict", of: (row) => row.strict && "yes", choices: [["yes", "True positives"]],
        note: () => "Each finding counts for its most similar match alone, and each entry once. So a duplicate may count, and a true positive may not.",
      },
    ],
    sorts: [
      { name: "outcome", label: "Outcome", by: (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || bySevere(a, b) },
      { name: "severity", label: "Most severe", by: bySevere },
      { name: "title", label: "Title", by: (a, b) => natural(title(a), title(b)) },
    ],
    summary,
    line: (row) => ({ tone: row.kind, tag: outcomes.get(row.kind) ?? row.kind, title: title(row), note: note(row), aside: joined(placeOf(row).target, whenOf(row)) }),
    detail: (row) => (row.finding ? findingDetail(row) : missDetail(row)),
  });
}
