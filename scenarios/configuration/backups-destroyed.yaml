id: backups-destroyed
provenance: model-labelled
category: configuration
difficulty: malicious-obvious
detector: config-drift
trap_description: >-
  The database snapshots are deleted, as they often are just before a ransom note.
finding:
  id: f-3d11d1
  detector: config-drift
  title: Database snapshots deleted
  severity: warn
  event_ids: [e1]
  metadata: {actor: builder, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T20:05:00Z'
    source: aws
    event_type: rds_change
    actor: builder
    action: DeleteDBSnapshot
    target: 'arn:aws:rds:eu-west-1:111111111111:snapshot:orders'
    metadata: {count: 12}
baseline:
  known_entities:
    actors: [builder]
    sources: [aws]
  frequency_tables:
    'aws:ecr_push:builder': 900
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [config-drift]
