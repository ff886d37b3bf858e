id: stranger-lists-keys
provenance: model-labelled
category: identity
difficulty: malicious-obvious
detector: new-actor
trap_description: >-
  A service account that nobody has seen lists the project's keys from a script.
finding:
  id: f-4729ae
  detector: new-actor
  title: First activity by sync-helper
  severity: warn
  event_ids: [e1]
  metadata: {actor: sync-helper, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T13:05:00Z'
    source: gcp
    event_type: iam_read
    actor: sync-helper
    action: google.iam.admin.v1.ListServiceAccountKeys
    target: projects/shop/serviceAccounts/billing
    metadata: {callerIp: 198.51.100.9, user_agent: curl/8.5}
baseline:
  known_entities:
    actors: [mira, builder]
    sources: [gcp]
  frequency_tables:
    'gcp:iam_read:mira': 40
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [sync-helper]
expected_detection:
  must_fire: [new-actor]
