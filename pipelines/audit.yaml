# assay audit: from the tables of an evaluated experiment to a sample to label.
sources: [tables]

steps:
  audit-draw:
    each: experiment
    in:
      truth: tables
      attempts: tables
      findings: tables
      locations: tables
      verdicts: tables
      judgings: tables
      run_scores: tables
      summary: tables

publish: [audit-draw]
