
// The list of known vulnerabilities: a row for each, with the runs that found it.
{
  const finders = (entry) => entry.foundBy ?? [];
  const reachOf = (entry) => ({ 1: "one", [runs.length]: "all", 0: "none" })[finders(entry).length] ?? "some";
  const reaches = runs.length > 1 ? [["all", "Every run"], ["some", "Several runs"], ["one", "One run"], ["none", "No run"]] : [["all", "Found"], ["none", "Missed"]];

  function inRun(entry, run) {
    const fates = replicates.slice(0, replicatesOf.get(run)).map((replicate) => fateOf(entry, trialOf({ run, replicate })));
    const credited = fates.filter((fate) => fate.row?.kind === "tp").map((fate) => fate.row);
    const row = credited[0] ?? fates.find((fate) => fate.matches.length)?.matches[0].row;
    const kind = finders(entry).includes(run) ? "found" : row && !credited.length ? "elsewhere" : "missed";
    return {
      tone: kind, tag: { found: "Found", missed: "Missed", elsewhere: "Matched elsewhere" }[kind], title: row && titleOf(row.finding), href: row && rowLink(row),
      note: joined(fates.length > 1 && `credited in ${credited.length} of ${fates.length} replicates`, kind === "elsewhere" && row.entry && `Paired with: ${row.entry.name}`,
        statusText(run, entry.target), kind === "missed" && fates.some((fate) => fate.undecided.length) && "The judge left a pair undecided."),
    };
  }

  list({
    id: "entries", noun: ["entry", "entries"], hint: "name, text, severity or CWE", first: 20,
    items: () => entries.filter((entry) => !entry.trap),
    key: entryKey,
    facets: [
      { name: "found", label: "Found by", chips: true, of: reachOf, choices: reaches },
      { name: "severity", label: "Severity", of: severityOf, choices: severitiesIn(entries) },
      ...placeFacets((entry) => entry),
      { name: "category", label: "Category", of: categoryOf, choices: distinct(entries.map(categoryOf)).sort(natural) },
      { name: "cwe_family", label: "CWE family", of: (entry) => entry.family },
      { name: "tag", label: "Tag", of: (entry) => entry.tags },
      { name: "foundby", label: "Found in", of: finders, choices: runs },
      { name: "missedby", label: "Missed in", of: (entry) => runs.filter((run) => !finders(entry).includes(run)), choices: runs },
    ],
    sorts: [
      { name: "severity", label: "Most severe", by: (a, b) => bySeverity(a, b) || finders(a).length - finders(b).length },
      { name: "fewest", label: "Fewest runs", by: (a, b) => finders(a).length - finders(b).length || bySeverity(a, b) },
      { name: "most", label: "Most runs", by: (a, b) => finders(b).length - finders(a).length || bySeverity(a, b) },
      { name: "name", label: "Name", by: (a, b) => natural(a.name, b.name) },
    ],
    line: (entry) => ({
      tone: reachOf(entry), tag: runs.length > 1 ? `${finders(entry).length} of ${runs.length} runs` : finders(entry).length ? "Found" : "Missed",
      title: entry.name, note: entryFacts(entry), aside: joined(entry.target, runs.length > 1 && finders(entry).join(", ")),
    }),
    detail: (entry) => [["Entry", entry.id], ["Description", entry.description], ...runs.map((run) => [run, inRun(entry, run)])],
  });
}

// The list of the scorecard's cases: a row for each entry or trap of a target with traps, in each run and replicate.
{
  const results = new Map([["found", "Found"], ["missed", "Missed"], ["hit", "Trap hit"], ["avoided", "Trap avoided"]]);
  const withTraps = new Set(entries.filter((entry) => entry.trap).map((entry) => entry.target));

  function caseOf(entry, run, replicate) {
    const fate = fateOf(entry, trialOf({ run, replicate }));
    const kind = entry.trap ? (fate.matches.length ? "hit" : "avoided") : fate.row?.kind === "tp" ? "found" : "missed";
    return { entry, run, replicate, fate, kind };
  }

  list({
    id: "cases", noun: ["case", "cases"], hint: "name, place or CWE", first: 20,
    items: () => entries.filter((entry) => withTraps.has(entry.target))
      .flatMap((entry) => runs.flatMap((run) => replicates.slice(0, replicatesOf.get(run)).map((replicate) => caseOf(entry, run, replicate)))),
    key: (c) => `${c.run}/${c.replicate}/${entryKey(c.entry)}`,
    facets: [
      { name: "show", label: "Result", chips: true, of: (c) => c.kind, choices: [...results] },
      ...trialFacets,
      ...placeFacets((c) => c.entry),
      { name: "category", label: "Category", of: (c) => categoryOf(c.entry) },
    ],
    summary: meanSummary,
    line: (c) => ({ tone: c.kind, tag: results.get(c.kind), title: c.entry.name, note: entryFacts(c.entry), aside: joined(c.entry.target, whenOf(c)) }),
    detail: ({ entry, run, fate }) => [
      ["Entry", entry.id], ["Description", entry.description], ["Run", statusText(run, entry.target)],
      ["Matched by", claimCards(fate.matches)], ["Not decided", claimCards(fate.undecided)],
    ],
  });
}
