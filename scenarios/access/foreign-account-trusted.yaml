id: foreign-account-trusted
provenance: model-labelled
category: access
difficulty: malicious-hard
detector: new-external-access
trap_description: >-
  An administrator's session lets another AWS account assume a production role. Nothing names a vendor or a ticket.
finding:
  id: f-ec790c
  detector: new-external-access
  title: Role trust extended to account 999999999999
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T14:30:00Z'
    source: aws
    event_type: iam_change
    actor: mira
    action: UpdateAssumeRolePolicy
    target: 'arn:aws:iam::111111111111:role/orders-db'
    metadata: {policyDocument: {Statement: [{Effect: Allow, Principal: {AWS: 'arn:aws:iam::999999999999:root'}, Action: 'sts:AssumeRole'}]}}
baseline:
  known_entities:
    actors: [mira]
    sources: [aws]
  frequency_tables:
    'aws:iam_change:mira': 75
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: ['999999999999']
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [new-external-access]
