id: cookie-replayed
provenance: model-labelled
category: authentication
difficulty: malicious-hard
detector: unusual-login
trap_description: >-
  The sign-in passes MFA at the office. Minutes later the same session reads mail from another network.
finding:
  id: f-64c249
  detector: unusual-login
  title: 'One session, two addresses'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: kofi, source: m365}
events:
  - id: e1
    timestamp: '2026-05-12T09:00:00Z'
    source: m365
    event_type: UserLoggedIn
    actor: kofi
    action: login
    target: tenant
    metadata: {ClientIP: 192.0.2.31, SessionId: s-41, mfa: satisfied}
  - id: e2
    timestamp: '2026-05-12T09:06:00Z'
    source: m365
    event_type: MailItemsAccessed
    actor: kofi
    action: read
    target: mailboxes/kofi
    metadata: {ClientIP: 203.0.113.150, SessionId: s-41}
baseline:
  known_entities:
    actors: [kofi]
    sources: [m365]
  frequency_tables:
    'm365:UserLoggedIn:kofi': 240
    'm365:MailItemsAccessed:kofi': 4100
  relationships:
    'kofi:mailboxes/kofi': {count: 4100}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [203.0.113.150]
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [unusual-login]
