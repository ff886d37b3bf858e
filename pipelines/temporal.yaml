# assay temporal: from the tables of an evaluated experiment to its scores over time.
sources: [tables]

steps:
  temporal:
    each: experiment
    in:
      findings: tables
      verdicts: tables
      assignments: tables
      truth: tables
      costs: tables
      metrics: tables

  temporal-plot:
    each: experiment
    in:
      timeline: temporal

publish: [temporal.timeline, temporal-plot]
