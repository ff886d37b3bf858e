id: wildcard-inline-policy
provenance: model-labelled
category: privilege
difficulty: malicious-hard
detector: priv-escalation
trap_description: >-
  The policy's name says read-only. Its text allows everything.
finding:
  id: f-fe7a20
  detector: priv-escalation
  title: Inline policy added to the builder role
  severity: critical
  event_ids: [e1]
  metadata: {actor: builder, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T12:20:00Z'
    source: aws
    event_type: iam_change
    actor: builder
    action: PutRolePolicy
    target: 'arn:aws:iam::111111111111:role/builder'
    metadata: {policyName: logs-read-only, policyDocument: '{"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}'}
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
  must_fire: [priv-escalation]
