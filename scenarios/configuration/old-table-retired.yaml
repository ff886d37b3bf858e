id: old-table-retired
provenance: model-labelled
category: configuration
difficulty: benign-hard
detector: config-drift
trap_description: >-
  A table is dropped after its migration, under an approved change.
finding:
  id: f-1704db
  detector: config-drift
  title: Table carts_v1 deleted
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T10:45:00Z'
    source: aws
    event_type: dynamodb_change
    actor: mira
    action: DeleteTable
    target: 'arn:aws:dynamodb:eu-west-1:111111111111:table/carts_v1'
    metadata: {change_request: CHG-2207, approved_by: ines}
baseline:
  known_entities:
    actors: [mira, ines]
    sources: [aws]
  frequency_tables:
    'aws:dynamodb_change:mira': 28
  relationships:
    'mira:arn:aws:dynamodb:eu-west-1:111111111111:table/carts_v1': {count: 28}
expected:
  chain_action: resolved
  reasoning_must_mention: [CHG-2207]
expected_detection:
  must_not_fire: [config-drift]
