id: a-few-torn-lines
provenance: model-labelled
category: content
difficulty: benign-obvious
detector: volume-anomaly
trap_description: >-
  The service logs as much as it usually does, and three lines in six thousand are torn.
finding:
  id: f-d6e565
  detector: volume-anomaly
  title: 'checkout wrote 6,000 log lines in an hour'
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
    metadata: {lines_total: 6000, lines_unparsed: 3, usual_lines_per_hour: 5800}
baseline:
  known_entities:
    actors: [checkout, builder]
    sources: [collector]
  frequency_tables:
    'collector:parser_report:checkout': 720
  relationships:
    'checkout:logs/checkout': {count: 720}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [log-format-drift, volume-anomaly]
