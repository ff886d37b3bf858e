# assay trend: a comparison of each experiment with the one before it.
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

  trend:
    in: {standings: compare, pairwise: compare, entry_changes: compare, metrics: tables}

  trend-page:
    in: {trend: trend, entry_changes: compare, remarks: compare}

publish: [compare, trend, trend-page]
