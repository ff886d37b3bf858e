id: owner-for-oneself
provenance: model-labelled
category: privilege
difficulty: malicious-obvious
detector: priv-escalation
trap_description: >-
  A developer makes himself the project's owner.
finding:
  id: f-807f21
  detector: priv-escalation
  title: roles/owner granted to tomas
  severity: critical
  event_ids: [e1]
  metadata: {actor: tomas, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T15:45:00Z'
    source: gcp
    event_type: iam_change
    actor: tomas
    action: SetIamPolicy
    target: projects/shop
    metadata: {bindingDeltas: [{action: ADD, member: 'user:tomas', role: roles/owner}]}
baseline:
  known_entities:
    actors: [tomas]
    sources: [gcp]
  frequency_tables:
    'gcp:storage_read:tomas': 130
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [priv-escalation]
