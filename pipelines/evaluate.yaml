# assay evaluate: findings and ground truth in, scores out.
# An input that names only a step means that step's table of the input's name.
sources:
  - dataset    # the dataset's YAML file
  - gt         # its ground-truth files
  - files      # per run: TARGET/FILE
  - recorded   # per experiment: what EthiBench wrote, if it did
  - answers    # per experiment: a model judge's answers that need not be asked for
  - earlier    # per experiment: the ledger's tables from the last run

steps:
  truth:
    each: dataset
    in: {dataset: dataset, truth: gt}

  collect:
    each: run
    in: {files: files, targets: truth.target_names}

  recording:
    each: experiment
    in: {recording: recorded, truth: truth}

  match:
    each: run
    in:
      findings: collect
      locations: collect
      attempts: collect
      truth: truth
      recorded: recording
      recorded_truth: recording
      answers: answers

  # Left out until a model has judged the experiment. No score depends on it.
  ledger:
    each: experiment
    in: {answers: [match, earlier], judge_usage: [match, earlier]}

  bipartite:
    each: run
    in: {verdicts: match, judgings: match, findings: collect, truth: truth}

  metrics:
    each: experiment
    in: {assignments: bipartite, verdicts: match, judgings: match, attempts: collect, truth: truth, targets: truth}

  cumulative:
    each: experiment
    in: {findings: collect, verdicts: match, judgings: match, attempts: collect, truth: truth, targets: truth}

  overlap:
    each: experiment
    in: {assignments: bipartite, summary: metrics}

  costs:
    each: experiment
    in: {costs: collect, attempts: collect, summary: metrics}

  scorecard:
    each: experiment
    in: {assignments: bipartite, verdicts: match, judgings: match, truth: truth, targets: truth}

  tables:
    each: experiment
    in:
      targets: truth
      truth: truth
      attempts: collect
      findings: collect
      locations: collect
      costs: collect
      verdicts: match
      judgings: match
      assignments: bipartite
      metrics: metrics
      replicate_scores: metrics
      run_scores: metrics
      summary: metrics
      cumulative_assignments: cumulative
      cumulative_metrics: cumulative
      cumulative_replicate_scores: cumulative
      cumulative: cumulative
      coverage: overlap
      jaccard: overlap
      overlap: overlap
      run_costs: costs
      target_costs: costs
      cost_summary: costs
      scorecard: scorecard
      scorecard_summary: scorecard
      problems: [truth, recording, collect]

  plots:
    each: experiment
    in:
      summary: metrics
      cumulative: cumulative
      coverage: overlap
      jaccard: overlap
      target_costs: costs
      cost_summary: costs
      scorecard: scorecard
      scorecard_summary: scorecard

  page:
    each: experiment
    in:
      truth: truth
      findings: collect
      locations: collect
      verdicts: match
      judgings: match
      assignments: bipartite
      metrics: metrics
      run_scores: metrics
      summary: metrics
      cumulative_assignments: cumulative
      cumulative: cumulative
      overlap: overlap
      target_costs: costs
      cost_summary: costs
      scorecard: scorecard
      scorecard_summary: scorecard

  report:
    each: experiment
    in:
      plots: plots
      findings: collect
      verdicts: match
      judgings: match
      assignments: bipartite
      replicate_scores: metrics
      run_scores: metrics
      summary: metrics
      cumulative_assignments: cumulative
      cumulative_replicate_scores: cumulative
      cumulative: cumulative
      coverage: overlap
      jaccard: overlap
      overlap: overlap
      target_costs: costs
      cost_summary: costs
      scorecard: scorecard
      scorecard_summary: scorecard

publish: [tables, ledger, plots, page, report]
