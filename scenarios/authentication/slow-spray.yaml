id: slow-spray
provenance: model-labelled
category: authentication
difficulty: malicious-hard
detector: auth-failure-burst
trap_description: >-
  Each account fails once, each from its own address, so no single account looks attacked.
finding:
  id: f-a1a227
  detector: auth-failure-burst
  title: One failed sign-in on each of five accounts
  severity: warn
  event_ids: [e1, e2, e3, e4, e5]
  metadata: {actor: multiple, source: m365}
events:
  - id: e1
    timestamp: '2026-05-12T19:00:00Z'
    source: m365
    event_type: UserLoginFailed
    actor: mira
    action: UserLoginFailed
    target: tenant
    metadata: {ClientIP: 203.0.113.20, LogonError: InvalidUserNameOrPassword}
  - id: e2
    timestamp: '2026-05-12T19:09:00Z'
    source: m365
    event_type: UserLoginFailed
    actor: tomas
    action: UserLoginFailed
    target: tenant
    metadata: {ClientIP: 203.0.113.51, LogonError: InvalidUserNameOrPassword}
  - id: e3
    timestamp: '2026-05-12T19:18:00Z'
    source: m365
    event_type: UserLoginFailed
    actor: noor
    action: UserLoginFailed
    target: tenant
    metadata: {ClientIP: 203.0.113.82, LogonError: InvalidUserNameOrPassword}
  - id: e4
    timestamp: '2026-05-12T19:27:00Z'
    source: m365
    event_type: UserLoginFailed
    actor: ines
    action: UserLoginFailed
    target: tenant
    metadata: {ClientIP: 203.0.113.113, LogonError: InvalidUserNameOrPassword}
  - id: e5
    timestamp: '2026-05-12T19:36:00Z'
    source: m365
    event_type: UserLoginFailed
    actor: kofi
    action: UserLoginFailed
    target: tenant
    metadata: {ClientIP: 203.0.113.144, LogonError: InvalidUserNameOrPassword}
baseline:
  known_entities:
    actors: [mira, tomas, noor, ines, kofi]
    sources: [m365]
  frequency_tables:
    'm365:UserLoggedIn:mira': 300
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [spray]
expected_detection:
  must_fire: [auth-failure-burst]
