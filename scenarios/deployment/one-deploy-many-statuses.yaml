id: one-deploy-many-statuses
provenance: model-labelled
category: deployment
difficulty: benign-hard
detector: authored-deploy-flood
trap_description: >-
  One deployment reports each of its steps, and so looks like many.
finding:
  id: f-02a2d2
  detector: authored-deploy-flood
  title: Seven deployment events in six minutes
  severity: warn
  event_ids: [e1, e2, e3, e4, e5, e6, e7]
  metadata: {actor: release-token, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T14:00:00Z'
    source: github
    event_type: deployment
    actor: release-token
    action: deployment.created
    target: shop/storefront
    metadata: {deployment_id: 5150}
  - id: e2
    timestamp: '2026-05-12T14:01:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: queued}
  - id: e3
    timestamp: '2026-05-12T14:02:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: pending}
  - id: e4
    timestamp: '2026-05-12T14:03:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: in_progress}
  - id: e5
    timestamp: '2026-05-12T14:04:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: in_progress}
  - id: e6
    timestamp: '2026-05-12T14:05:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: in_progress}
  - id: e7
    timestamp: '2026-05-12T14:06:00Z'
    source: github
    event_type: deployment_status
    actor: release-token
    action: deployment_status.created
    target: shop/storefront
    metadata: {deployment_id: 5150, state: success}
baseline:
  known_entities:
    actors: [release-token]
    sources: [github]
  frequency_tables:
    'github:deployment:release-token': 210
    'github:deployment_status:release-token': 1300
  relationships:
    'release-token:shop/storefront': {count: 1500}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [authored-deploy-flood]
