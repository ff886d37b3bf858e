id: stranger-claims-a-schedule
provenance: model-labelled
category: behaviour
difficulty: malicious-hard
detector: volume-anomaly
trap_description: >-
  The batch calls itself a scheduled backup, but the account that runs it has never been seen.
finding:
  id: f-9f6ba2
  detector: volume-anomaly
  title: 'nightly-backup copied 9,000 objects'
  severity: warn
  event_ids: [e1]
  metadata: {actor: nightly-backup, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T13:30:00Z'
    source: aws
    event_type: s3_read
    actor: nightly-backup
    action: CopyObject
    target: 'arn:aws:s3:::customer-exports'
    metadata: {objects_copied: 9000, scheduled: true}
baseline:
  known_entities:
    actors: [builder, indexer]
    sources: [aws]
  frequency_tables:
    'aws:s3_read:indexer': 1250000
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [volume-anomaly, new-actor]
