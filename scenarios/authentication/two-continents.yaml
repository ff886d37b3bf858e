id: two-continents
provenance: model-labelled
category: authentication
difficulty: malicious-obvious
detector: unusual-login
trap_description: >-
  Two sign-ins, forty minutes and half the world apart.
finding:
  id: f-5e73d7
  detector: unusual-login
  title: Sign-ins from Portugal and Vietnam
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: noor, source: okta}
events:
  - id: e1
    timestamp: '2026-05-12T10:00:00Z'
    source: okta
    event_type: user.session.start
    actor: noor
    action: login
    target: portal
    metadata: {client: {ipAddress: 192.0.2.55, geographicalContext: {city: Porto, country: Portugal}}}
  - id: e2
    timestamp: '2026-05-12T10:40:00Z'
    source: okta
    event_type: user.session.start
    actor: noor
    action: login
    target: portal
    metadata: {client: {ipAddress: 198.51.100.3, geographicalContext: {city: Hanoi, country: Vietnam}}}
baseline:
  known_entities:
    actors: [noor]
    sources: [okta]
  frequency_tables:
    'okta:user.session.start:noor': 150
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [Hanoi]
expected_detection:
  must_fire: [unusual-login]
