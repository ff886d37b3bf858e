# assay versus: the scanner runs, the other tools are replayed, and all are set against the truth.
sources: [targets, probes, categories, cassettes, reports]
steps:
  lineup:
    in: {targets: targets, probes: probes, categories: categories}
  probe:
    in: {versus_targets: lineup, versus_truth: lineup, versus_definitions: lineup, versus_probes: lineup, cassettes: cassettes}
  scan:
    in: {versus_exchanges: probe, versus_probes: lineup, versus_definitions: lineup}
  replay:
    in: {versus_targets: lineup, cassettes: cassettes, reports: reports}
  reconcile:
    in: {versus_targets: lineup, versus_truth: lineup, versus_trials: [probe, replay], versus_findings: [scan, replay]}
  versus-report:
    in:
      versus_targets: lineup
      versus_truth: lineup
      versus_trials: reconcile
      versus_outcomes: reconcile
      versus_summary: reconcile
      versus_costs: [probe, replay]
  versus-plot:
    in:
      versus_targets: lineup
      versus_truth: lineup
      versus_trials: reconcile
      versus_outcomes: reconcile
      versus_summary: reconcile
      versus_costs: replay # without the scanner's, which change from run to run
publish:
  - lineup.versus_targets
  - lineup.versus_truth
  - lineup.versus_probes
  - probe.versus_exchanges
  - reconcile.versus_trials
  - reconcile.versus_findings
  - reconcile.versus_outcomes
  - reconcile.versus_summary
  - versus-report
  - versus-plot
