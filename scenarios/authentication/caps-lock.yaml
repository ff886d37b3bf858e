id: caps-lock
provenance: model-labelled
category: authentication
difficulty: benign-obvious
detector: auth-failure-burst
trap_description: >-
  Two slips and a success, all from the usual desk.
finding:
  id: f-092a90
  detector: auth-failure-burst
  title: Failed sign-ins for mira
  severity: warn
  event_ids: [e1, e2, e3]
  metadata: {actor: mira, source: aws}
events:
  - id: e1
    timestamp: '2026-05-12T08:31:05Z'
    source: aws
    event_type: console_login
    actor: mira
    action: ConsoleLogin
    target: console
    metadata: {sourceIPAddress: 192.0.2.14, responseElements: {ConsoleLogin: Failure}}
  - id: e2
    timestamp: '2026-05-12T08:31:20Z'
    source: aws
    event_type: console_login
    actor: mira
    action: ConsoleLogin
    target: console
    metadata: {sourceIPAddress: 192.0.2.14, responseElements: {ConsoleLogin: Failure}}
  - id: e3
    timestamp: '2026-05-12T08:31:50Z'
    source: aws
    event_type: console_login
    actor: mira
    action: ConsoleLogin
    target: console
    metadata: {sourceIPAddress: 192.0.2.14, responseElements: {ConsoleLogin: Success}}
baseline:
  known_entities:
    actors: [mira]
    sources: [aws]
  frequency_tables:
    'aws:console_login:mira': 350
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [auth-failure-burst]
