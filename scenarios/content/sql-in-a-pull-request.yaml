id: sql-in-a-pull-request
provenance: model-labelled
category: content
difficulty: benign-hard
detector: unusual-resource-access
trap_description: >-
  A pull request talks about SQL, with keywords, quotes and a semicolon. It injects nothing.
finding:
  id: f-5b863c
  detector: unusual-resource-access
  title: tomas opened his first pull request in shop/catalog
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T11:05:00Z'
    source: github
    event_type: pull_request
    actor: tomas
    action: opened
    target: shop/catalog
    metadata: {title: Drop the old table; select from O'Neill's view instead, body: Uses SELECT id FROM items WHERE kind = 'book' OR kind = 'map' UNION ALL SELECT id FROM drafts.}
baseline:
  known_entities:
    actors: [tomas]
    sources: [github]
  frequency_tables:
    'github:pull_request:tomas': 95
  relationships:
    'tomas:shop/payments': {count: 400}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [injection-probe, unusual-resource-access]
