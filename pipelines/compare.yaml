# assay compare: from the tables of several evaluated experiments to a comparison.
sources: [tables]

steps:
  compare:
    in:
      summary: tables
      guess_floor: tables
      run_scores: tables
      metrics: tables
      cumulative: tables
      coverage: tables
      truth: tables
      judgings: tables
      cost_summary: tables
      target_costs: tables
      targets: tables
      factors: tables

  compare-export:
    in:
      standings: compare
      groups: compare
      pairwise: compare
      entry_coverage: compare
      remarks: compare
      summary: compare
      cumulative: compare
      cost_summary: compare
      target_costs: compare

  compare-plots:
    in:
      standings: compare
      target_standings: compare
      summary: compare
      cumulative: compare
      cost_summary: compare

  compare-page:
    in:
      standings: compare
      target_standings: compare
      pairwise: compare
      entry_coverage: compare
      remarks: compare
      groups: compare
      entry_changes: compare
      assignments: tables
      findings: tables
      truth: tables
      slices: tables

publish: [compare, compare-export, compare-plots, compare-page]
