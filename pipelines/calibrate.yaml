# assay calibrate: how well a judge agrees with labelled findings.
sources:
  - dataset      # the dataset's YAML file
  - gt           # its ground-truth files
  - findings     # the labelled findings
  - annotations  # the entries chosen for each

steps:
  truth:
    each: dataset
    in: {dataset: dataset, truth: gt}

  labels:
    in: {findings: findings, annotations: annotations, targets: truth, truth: truth}

  match:
    in: {findings: labels, locations: labels, truth: truth}

  agreement:
    in: {findings: labels, finding_labels: labels, verdicts: match, judgings: match, truth: truth, targets: truth}

publish: [agreement]
