id: format-changed-by-release
provenance: model-labelled
category: content
difficulty: malicious-hard
detector: log-format-drift
trap_description: >-
  A release explains the new format, but the monitor is blind until somebody mends the parser.
finding:
  id: f-17d029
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
    metadata: {parse_success_rate: 0.42, release: 4.0.0}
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
