id: colleague-added
provenance: model-labelled
category: access
difficulty: benign-obvious
detector: new-external-access
trap_description: >-
  A long-standing employee is added to another team's repository.
finding:
  id: f-0ececb
  detector: new-external-access
  title: Collaborator added to shop/catalog
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T10:30:00Z'
    source: github
    event_type: repo.add_collaborator
    actor: mira
    action: add_collaborator
    target: shop/catalog
    metadata: {collaborator: tomas, permission: write}
baseline:
  known_entities:
    actors: [mira, tomas]
    sources: [github]
  frequency_tables:
    'github:repo.add_collaborator:mira': 18
    'github:push:tomas': 400
  relationships:
    'mira:shop/catalog': {count: 260}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [new-external-access, priv-escalation]
