id: rapid-redeploys
provenance: model-labelled
category: deployment
difficulty: malicious-obvious
detector: authored-deploy-flood
trap_description: >-
  A token that deploys about once a day deploys seven times in six minutes.
finding:
  id: f-a0afe5
  detector: authored-deploy-flood
  title: Seven deployments in six minutes
  severity: warn
  event_ids: [e1, e2, e3, e4, e5, e6, e7]
  metadata: {actor: release-token, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T18:00:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e2
    timestamp: '2026-05-12T18:01:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e3
    timestamp: '2026-05-12T18:02:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e4
    timestamp: '2026-05-12T18:03:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e5
    timestamp: '2026-05-12T18:04:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e6
    timestamp: '2026-05-12T18:05:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
  - id: e7
    timestamp: '2026-05-12T18:06:00Z'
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
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [authored-deploy-flood]
