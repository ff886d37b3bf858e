id: ordinary-day
provenance: model-labelled
category: deployment
difficulty: benign-obvious
detector: authored-deploy-flood
trap_description: >-
  Three deployments, hours apart.
finding:
  id: f-c4e81f
  detector: authored-deploy-flood
  title: Three deployments by release-token
  severity: warn
  event_ids: [e1, e2, e3]
  metadata: {actor: release-token, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T09:15:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e2
    timestamp: '2026-05-12T12:40:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e3
    timestamp: '2026-05-12T16:05:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
baseline:
  known_entities:
    actors: [release-token]
    sources: [github]
  frequency_tables:
    'github:deployment:release-token': 210
  relationships:
    'release-token:shop/storefront': {count: 210}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [authored-deploy-flood]
