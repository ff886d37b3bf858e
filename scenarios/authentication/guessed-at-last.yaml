id: guessed-at-last
provenance: model-labelled
category: authentication
difficulty: malicious-hard
detector: auth-failure-burst
trap_description: >-
  Hundreds of wrong passwords end in a success. The success is the bad news.
finding:
  id: f-8c60ad
  detector: auth-failure-burst
  title: 'Failed sign-ins for tomas, then a success'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: tomas, source: okta}
events:
  - id: e1
    timestamp: '2026-05-12T13:00:00Z'
    source: okta
    event_type: user.session.start
    actor: tomas
    action: login
    target: portal
    metadata: {ip: 203.0.113.40, outcome: {result: FAILURE, reason: INVALID_CREDENTIALS}, attempts: 240}
  - id: e2
    timestamp: '2026-05-12T13:19:00Z'
    source: okta
    event_type: user.session.start
    actor: tomas
    action: login
    target: portal
    metadata: {ip: 203.0.113.40, outcome: {result: SUCCESS}}
baseline:
  known_entities:
    actors: [tomas]
    sources: [okta]
  frequency_tables:
    'okta:user.session.start:tomas': 280
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: ['240']
expected_detection:
  must_fire: [auth-failure-burst]
