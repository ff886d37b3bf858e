# assay audit --apply: from a sample's labels to corrected figures, and the experiment's page with them.
sources:
  - tables       # those of the experiment that the figures rest on: when one changes, the figures go
  - draw         # the record of the sample
  - annotations  # its labels
  - scores       # all of the experiment's tables
  - applied      # in place of audit-correct, what it made before: evaluate keeps the page by this

steps:
  audit-correct:
    each: experiment
    in:
      draw: draw
      annotations: annotations
      truth: tables
      attempts: tables
      findings: tables
      locations: tables
      verdicts: tables
      judgings: tables
      run_scores: tables
      summary: tables

  page:
    each: experiment
    in:
      corrected: [audit-correct, applied]
      audit_labels: [audit-correct, applied]
      truth: scores
      findings: scores
      locations: scores
      verdicts: scores
      judgings: scores
      assignments: scores
      metrics: scores
      run_scores: scores
      summary: scores
      guess_floor: scores
      cumulative_assignments: scores
      cumulative: scores
      coverage: scores
      overlap: scores
      target_costs: scores
      cost_summary: scores
      scorecard: scores
      scorecard_summary: scores
      targets: scores
      slices: scores
      repeats: scores

publish: [audit-correct.corrected, audit-correct.audit_labels, page]
