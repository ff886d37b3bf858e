id: one-huge-export
provenance: model-labelled
category: behaviour
difficulty: malicious-hard
detector: volume-anomaly
trap_description: >-
  It is a single operation, so counting operations finds nothing. It moves 40 GB.
finding:
  id: f-d394f2
  detector: volume-anomaly
  title: support-tool exported the customer database
  severity: warn
  event_ids: [e1]
  metadata: {actor: support-tool, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T16:15:00Z'
    source: gcp
    event_type: sql_export
    actor: support-tool
    action: cloudsql.instances.export
    target: projects/shop/databases/customers
    metadata: {bytes_transferred: 40000000000, destination: 'gs://scratch-7731'}
baseline:
  known_entities:
    actors: [support-tool]
    sources: [gcp]
  frequency_tables:
    'gcp:sql_query:support-tool': 2300
  relationships:
    'support-tool:projects/shop/databases/customers': {count: 2300}
expected:
  chain_action: escalated
  triage_action: escalated
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [volume-anomaly]
