id: builder-reads-payroll
provenance: model-labelled
category: behaviour
difficulty: malicious-hard
detector: unusual-resource-access
trap_description: >-
  A busy and trusted build account, which only ever pushes images, reads a payroll secret.
finding:
  id: f-a3a813
  detector: unusual-resource-access
  title: builder read a secret for the first time
  severity: warn
  event_ids: [e1]
  metadata: {actor: builder, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T14:02:00Z'
    source: aws
    event_type: api_call
    actor: builder
    action: GetSecretValue
    target: 'arn:aws:secretsmanager:eu-west-1:111111111111:secret:payroll-db'
    metadata: {ip: 192.0.2.100}
baseline:
  known_entities:
    actors: [builder]
    sources: [aws]
  frequency_tables:
    'aws:api_call:builder': 9100
  relationships:
    'builder:arn:aws:ecr:eu-west-1:111111111111:repository/shop': {count: 9100}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [payroll]
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [unusual-resource-access]
  must_not_fire: [secrets-exposure]
