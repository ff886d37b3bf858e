id: password-in-build-log
provenance: model-labelled
category: content
difficulty: malicious-obvious
detector: secrets-exposure
trap_description: >-
  A failing build prints its connection string, password and all.
finding:
  id: f-1f21de
  detector: secrets-exposure
  title: Credential in a build log
  severity: critical
  event_ids: [e1]
  metadata: {actor: builder, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T10:55:00Z'
    source: github
    event_type: workflow_log
    actor: builder
    action: log
    target: shop/payments
    metadata: {line: 'cannot reach postgres://orders:madeUp4Example@db.shop.example/orders'}
baseline:
  known_entities:
    actors: [builder]
    sources: [github]
  frequency_tables:
    'github:workflow_log:builder': 7000
  relationships:
    'builder:shop/payments': {count: 7000}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [secrets-exposure]
