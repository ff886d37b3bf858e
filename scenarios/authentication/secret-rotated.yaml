id: secret-rotated
provenance: model-labelled
category: authentication
difficulty: benign-hard
detector: auth-failure-burst
trap_description: >-
  A worker keeps trying its old secret for a few minutes after a rotation, and then picks up the new one.
finding:
  id: f-a991a6
  detector: auth-failure-burst
  title: 36 failed sign-ins for queue-worker
  severity: warn
  event_ids: [e1, e2, e3]
  metadata: {actor: queue-worker, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T11:00:00Z'
    source: azure
    event_type: credential_rotated
    actor: mira
    action: rotate_secret
    target: apps/queue-worker
    metadata: {ticket: OPS-310}
  - id: e2
    timestamp: '2026-05-12T11:01:00Z'
    source: azure
    event_type: auth_failure
    actor: queue-worker
    action: token_request
    target: tenant
    metadata: {ip: 192.0.2.80, error: InvalidClientSecret, failure_count: 36}
  - id: e3
    timestamp: '2026-05-12T11:07:00Z'
    source: azure
    event_type: auth_success
    actor: queue-worker
    action: token_request
    target: tenant
    metadata: {ip: 192.0.2.80}
baseline:
  known_entities:
    actors: [mira, queue-worker]
    sources: [azure]
  frequency_tables:
    'azure:auth_success:queue-worker': 8800
    'azure:credential_rotated:mira': 9
expected:
  chain_action: resolved
  reasoning_must_mention: [rotat]
expected_detection:
  must_not_fire: [auth-failure-burst]
