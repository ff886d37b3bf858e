id: bucket-made-public
provenance: model-labelled
category: access
difficulty: malicious-obvious
detector: new-external-access
trap_description: >-
  A customer export bucket is opened to everyone on the internet.
finding:
  id: f-9224ce
  detector: new-external-access
  title: allUsers may read customer-exports
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T17:02:00Z'
    source: gcp
    event_type: iam_change
    actor: tomas
    action: storage.setIamPermissions
    target: projects/shop/buckets/customer-exports
    metadata: {bindingDeltas: [{action: ADD, member: allUsers, role: roles/storage.objectViewer}]}
baseline:
  known_entities:
    actors: [tomas]
    sources: [gcp]
  frequency_tables:
    'gcp:storage_read:tomas': 130
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [allUsers]
expected_detection:
  must_fire: [new-external-access]
  must_not_fire: [priv-escalation]
