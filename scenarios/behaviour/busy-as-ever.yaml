id: busy-as-ever
provenance: model-labelled
category: behaviour
difficulty: benign-obvious
detector: volume-anomaly
trap_description: >-
  A large number, from an indexer that always deals in large numbers.
finding:
  id: f-5ce40c
  detector: volume-anomaly
  title: 'indexer read 4,000 objects'
  severity: warn
  event_ids: [e1]
  metadata: {actor: indexer, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T12:00:00Z'
    source: aws
    event_type: s3_read
    actor: indexer
    action: GetObject
    target: 'arn:aws:s3:::catalog'
    metadata: {object_count: 4000}
baseline:
  known_entities:
    actors: [indexer]
    sources: [aws]
  frequency_tables:
    'aws:s3_read:indexer': 1250000
  relationships:
    'indexer:arn:aws:s3:::catalog': {count: 1250000}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [volume-anomaly]
