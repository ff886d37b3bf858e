id: patch-night
provenance: model-labelled
category: behaviour
difficulty: benign-obvious
detector: unusual-timing
trap_description: >-
  Machines are patched at night, inside a declared window. The sign-in before it carries no such mark.
finding:
  id: f-275a5d
  detector: unusual-timing
  title: 'patcher active at 01:55 UTC'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: patcher, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T01:55:00Z'
    source: aws
    event_type: login
    actor: patcher
    action: login
    target: console
    metadata: {ip: 192.0.2.90}
  - id: e2
    timestamp: '2026-05-12T02:00:00Z'
    source: aws
    event_type: instance_reboot
    actor: patcher
    action: RebootInstances
    target: 'arn:aws:ec2:eu-west-1:111111111111:instance/web-1'
    metadata: {maintenance_window: tuesday-patching}
baseline:
  known_entities:
    actors: [patcher]
    sources: [aws]
  frequency_tables:
    'aws:instance_reboot:patcher': 64
  relationships:
    'patcher:arn:aws:ec2:eu-west-1:111111111111:instance/web-1': {count: 30}
expected:
  chain_action: resolved
  reasoning_must_mention: [window]
expected_detection:
  must_not_fire: [unusual-timing]
