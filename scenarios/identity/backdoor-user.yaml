id: backdoor-user
provenance: model-labelled
category: identity
difficulty: malicious-hard
detector: new-actor
trap_description: >-
  A build account, which has never managed users, creates one with a harmless name and gives it a key.
finding:
  id: f-7d7b6d
  detector: new-actor
  title: 'New IAM user backup-agent, created by builder'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: backup-agent, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T15:20:00Z'
    source: aws
    event_type: iam_change
    actor: builder
    action: CreateUser
    target: 'arn:aws:iam::111111111111:user/backup-agent'
    metadata: {requestParameters: {userName: backup-agent}, sourceIPAddress: 203.0.113.61}
  - id: e2
    timestamp: '2026-05-12T15:21:00Z'
    source: aws
    event_type: iam_change
    actor: builder
    action: CreateAccessKey
    target: 'arn:aws:iam::111111111111:user/backup-agent'
    metadata: {sourceIPAddress: 203.0.113.61}
baseline:
  known_entities:
    actors: [builder, mira]
    sources: [aws]
  frequency_tables:
    'aws:ecr_push:builder': 900
    'aws:iam_change:mira': 31
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [builder]
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [new-actor]
