id: leaver-loses-owner
provenance: model-labelled
category: privilege
difficulty: benign-obvious
detector: config-drift
trap_description: >-
  An Owner role is taken from somebody who is leaving. The word Owner is there, and nothing is gained.
finding:
  id: f-15d4c1
  detector: config-drift
  title: Role assignments changed on the subscription
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T16:00:00Z'
    source: azure
    event_type: role_assignment
    actor: mira
    action: Microsoft.Authorization/roleAssignments/delete
    target: /subscriptions/shop
    metadata: {role: Owner, principal: tomas, ticket: HR-802}
baseline:
  known_entities:
    actors: [mira, tomas]
    sources: [azure]
  frequency_tables:
    'azure:role_assignment:mira': 33
  relationships:
    'mira:/subscriptions/shop': {count: 500}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [priv-escalation, config-drift]
