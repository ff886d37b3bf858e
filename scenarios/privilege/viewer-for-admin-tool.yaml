id: viewer-for-admin-tool
provenance: model-labelled
category: privilege
difficulty: benign-hard
detector: unusual-resource-access
trap_description: >-
  A read-only policy goes to a role whose name happens to hold the word admin.
finding:
  id: f-dcc191
  detector: unusual-resource-access
  title: mira changed the role admin-dashboard for the first time
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T11:25:00Z'
    source: aws
    event_type: iam_change
    actor: mira
    action: AttachRolePolicy
    target: 'arn:aws:iam::111111111111:role/admin-dashboard'
    metadata: {roleName: admin-dashboard, policyArn: 'arn:aws:iam::aws:policy/ViewOnlyAccess', ticket: WEB-91}
baseline:
  known_entities:
    actors: [mira]
    sources: [aws]
  frequency_tables:
    'aws:iam_change:mira': 75
  relationships:
    'mira:arn:aws:iam::111111111111:role/orders-db': {count: 20}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [priv-escalation, unusual-resource-access]
