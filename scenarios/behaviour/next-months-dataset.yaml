id: next-months-dataset
provenance: model-labelled
category: behaviour
difficulty: benign-obvious
detector: unusual-resource-access
trap_description: >-
  An analyst queries this month's dataset, as she did last month's.
finding:
  id: f-0de59d
  detector: unusual-resource-access
  title: noor read sales_2026_05 for the first time
  severity: warn
  event_ids: [e1]
  metadata: {actor: noor, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T10:20:00Z'
    source: gcp
    event_type: query
    actor: noor
    action: jobs.query
    target: projects/shop/datasets/sales_2026_05
baseline:
  known_entities:
    actors: [noor]
    sources: [gcp]
  frequency_tables:
    'gcp:query:noor': 640
  relationships:
    'noor:projects/shop/datasets/sales_2026_04': {count: 210}
    'noor:projects/shop/datasets/sales_2026_03': {count: 190}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-resource-access]
