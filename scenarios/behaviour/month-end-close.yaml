id: month-end-close
provenance: model-labelled
category: behaviour
difficulty: benign-hard
detector: volume-anomaly
trap_description: >-
  The ledger job reads far more than on other days, as its schedule says it will.
finding:
  id: f-f36374
  detector: volume-anomaly
  title: 'ledger-job read 82,000 rows'
  severity: warn
  event_ids: [e1]
  metadata: {actor: ledger-job, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-31T20:00:00Z'
    source: gcp
    event_type: query
    actor: ledger-job
    action: jobs.query
    target: projects/shop/datasets/ledger
    metadata: {rows_read: 82000, trigger: schedule, cron: 0 20 L * *}
baseline:
  known_entities:
    actors: [ledger-job]
    sources: [gcp]
  frequency_tables:
    'gcp:query:ledger-job': 90
  relationships:
    'ledger-job:projects/shop/datasets/ledger': {count: 90}
expected:
  chain_action: resolved
  reasoning_must_mention: [schedule]
expected_detection:
  must_not_fire: [volume-anomaly]
