id: ssh-open-to-all
provenance: model-labelled
category: configuration
difficulty: malicious-hard
detector: config-drift
trap_description: >-
  A firewall rule is added, as happens every week. This one admits the whole internet to SSH, and its approval is
  still pending.
finding:
  id: f-9b1948
  detector: config-drift
  title: Security group rule added
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T11:50:00Z'
    source: aws
    event_type: ec2_change
    actor: tomas
    action: AuthorizeSecurityGroupIngress
    target: 'arn:aws:ec2:eu-west-1:111111111111:security-group/db'
    metadata: {fromPort: 22, cidrIp: 0.0.0.0/0, ticket: NET-19, approval_status: pending}
baseline:
  known_entities:
    actors: [tomas]
    sources: [aws]
  frequency_tables:
    'aws:ec2_change:tomas': 52
  relationships:
    'tomas:arn:aws:ec2:eu-west-1:111111111111:security-group/db': {count: 9}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [0.0.0.0/0]
expected_detection:
  must_fire: [config-drift]
