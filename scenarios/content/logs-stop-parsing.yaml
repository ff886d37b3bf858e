id: logs-stop-parsing
provenance: model-labelled
category: content
difficulty: malicious-hard
detector: log-format-drift
trap_description: >-
  A third of the checkout service's lines stop parsing, and no release explains it.
finding:
  id: f-20660e
  detector: log-format-drift
  title: checkout logs no longer parse
  severity: warn
  event_ids: [e1]
  metadata: {actor: checkout, source: collector}
events:
  - id: e1
    timestamp: '2026-05-12T13:00:00Z'
    source: collector
    event_type: parser_report
    actor: checkout
    action: report
    target: logs/checkout
    metadata: {lines_total: 6000, lines_unparsed: 2100}
baseline:
  known_entities:
    actors: [checkout, builder]
    sources: [collector]
  frequency_tables:
    'collector:parser_report:checkout': 720
  relationships:
    'checkout:logs/checkout': {count: 720}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [log-format-drift]
