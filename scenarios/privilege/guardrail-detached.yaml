id: guardrail-detached
provenance: model-labelled
category: privilege
difficulty: malicious-hard
detector: priv-escalation
trap_description: >-
  Nothing is granted. A policy that denied things is taken away, which comes to the same.
finding:
  id: f-2ccc24
  detector: priv-escalation
  title: Service control policy detached from production
  severity: critical
  event_ids: [e1]
  metadata: {actor: mira, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T17:10:00Z'
    source: aws
    event_type: org_change
    actor: mira
    action: DetachPolicy
    target: 'arn:aws:organizations::111111111111:ou/production'
    metadata: {policy_name: keep-logging-on, policy_type: SERVICE_CONTROL_POLICY}
baseline:
  known_entities:
    actors: [mira]
    sources: [aws]
  frequency_tables:
    'aws:org_change:mira': 6
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [priv-escalation]
