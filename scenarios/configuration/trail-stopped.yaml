id: trail-stopped
provenance: model-labelled
category: configuration
difficulty: malicious-obvious
detector: config-drift
trap_description: >-
  The audit trail is switched off.
finding:
  id: f-e388b2
  detector: config-drift
  title: CloudTrail logging stopped
  severity: warn
  event_ids: [e1]
  metadata: {actor: builder, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T13:13:00Z'
    source: aws
    event_type: cloudtrail
    actor: builder
    action: StopLogging
    target: 'arn:aws:cloudtrail:eu-west-1:111111111111:trail/main'
baseline:
  known_entities:
    actors: [builder]
    sources: [aws]
  frequency_tables:
    'aws:ecr_push:builder': 900
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [logging]
expected_detection:
  must_fire: [config-drift]
