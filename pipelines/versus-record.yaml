# assay versus --mode record runs this once for each target, so that a failure costs that target alone.
sources: [targets, probes, categories, cassettes]
steps:
  lineup:
    in: {targets: targets, probes: probes, categories: categories}
  record:
    in: {versus_targets: lineup, versus_truth: lineup, versus_definitions: lineup, versus_probes: lineup}
