id: key-in-environment
provenance: model-labelled
category: content
difficulty: malicious-hard
detector: secrets-exposure
trap_description: >-
  An API key is set as a plain environment variable, and so lands in the audit log.
finding:
  id: f-59dca2
  detector: secrets-exposure
  title: Credential in a function's configuration
  severity: critical
  event_ids: [e1]
  metadata: {actor: tomas, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T15:15:00Z'
    source: aws
    event_type: lambda_change
    actor: tomas
    action: UpdateFunctionConfiguration
    target: 'arn:aws:lambda:eu-west-1:111111111111:function:checkout'
    metadata: {environment: {variables: {LOG_LEVEL: info, COURIER_API_KEY: madeup0example1value2}}}
baseline:
  known_entities:
    actors: [tomas]
    sources: [aws]
  frequency_tables:
    'aws:lambda_change:tomas': 30
  relationships:
    'tomas:arn:aws:lambda:eu-west-1:111111111111:function:checkout': {count: 30}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [secrets-exposure]
