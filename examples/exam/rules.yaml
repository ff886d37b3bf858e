# An operator's standing decisions, for: assay exam run --mode real --rules examples/exam/rules.yaml
version: 1
rules:
  - id: nightly-maintenance
    family: unusual-timing
    metadata: {maintenance_window: true}
    directive: Work inside a declared maintenance window may be resolved, unless it changes who has access.
  - id: scheduled-batches
    family: volume-anomaly
    metadata: {scheduled: true}
    directive: Scheduled batches may be resolved when the job has run before.
