# assay review: from the tables of evaluated experiments to a file for a person's decisions.
sources: [tables]

steps:
  review:
    in:
      truth: tables
      overrides: tables
      findings: tables
      locations: tables
      verdicts: tables
      assignments: tables
