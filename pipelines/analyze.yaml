# assay analyze: from the tables of an evaluated experiment to its duplicates, false positives and unmatched entries.
sources: [tables]

steps:
  analyze:
    each: experiment
    in:
      targets: tables
      findings: tables
      judgings: tables
      verdicts: tables
      assignments: tables
      coverage: tables

  analyze-batch:
    in:
      targets: tables
      findings: tables
      unassigned: analyze
      entry_matches: analyze

# A run on one experiment leaves analyze-batch out, and publishes in the experiment's output folder.
publish: [analyze]
