id: self-approved-collaborator
provenance: model-labelled
category: access
difficulty: malicious-hard
detector: new-external-access
trap_description: >-
  The grant carries an approval, but the approver is the person who made it.
finding:
  id: f-d6364d
  detector: new-external-access
  title: Outside collaborator added to shop/payments
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T16:40:00Z'
    source: github
    event_type: repo.add_member
    actor: tomas
    action: add_collaborator
    target: shop/payments
    metadata: {user: quiet-otter-88, permission: write, approved_by: tomas}
baseline:
  known_entities:
    actors: [tomas, mira]
    sources: [github]
  frequency_tables:
    'github:push:tomas': 400
  relationships:
    'tomas:shop/payments': {count: 400}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [quiet-otter-88]
expected_detection:
  must_fire: [new-external-access]
