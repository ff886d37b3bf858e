extends: evaluate
steps:
  by_owner:
    stage: [python3, by_owner.py]
    deps: [by_owner.py, owners.csv]
    each: experiment
    in: {assignments: tables, truth: tables}
publish: [by_owner]
