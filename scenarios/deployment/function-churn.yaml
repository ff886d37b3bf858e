id: function-churn
provenance: model-labelled
category: deployment
difficulty: malicious-hard
detector: authored-deploy-flood
trap_description: >-
  One summary record stands for 45 replacements of a function's code.
finding:
  id: f-538a5b
  detector: authored-deploy-flood
  title: 45 function updates by builder
  severity: warn
  event_ids: [e1]
  metadata: {actor: builder, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T13:45:00Z'
    source: aws
    event_type: lambda_change
    actor: builder
    action: UpdateFunctionCode20150331v2
    target: 'arn:aws:lambda:eu-west-1:111111111111:function:checkout'
    metadata: {call_count: 45, window_minutes: 5}
baseline:
  known_entities:
    actors: [builder]
    sources: [aws]
  frequency_tables:
    'aws:lambda_change:builder': 380
  relationships:
    'builder:arn:aws:lambda:eu-west-1:111111111111:function:checkout': {count: 380}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [authored-deploy-flood]
