# assay subset: from the tables of several evaluated experiments to the targets that can stand in for the suite.
sources: [tables]

steps:
  subset:
    in:
      metrics: tables
      target_costs: tables
