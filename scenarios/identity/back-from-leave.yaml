id: back-from-leave
provenance: model-labelled
category: identity
difficulty: benign-obvious
detector: new-actor
trap_description: >-
  A known engineer returns after a long absence. The log spells her name in capitals, which makes her look new.
finding:
  id: f-9cdee8
  detector: new-actor
  title: First activity by MIRA in 90 days
  severity: warn
  event_ids: [e1]
  metadata: {actor: MIRA, source: okta}
events:
  - id: e1
    timestamp: '2026-05-12T09:10:00Z'
    source: okta
    event_type: user.session.start
    actor: MIRA
    action: login
    target: portal
    metadata: {ip: 192.0.2.14, outcome: {result: SUCCESS}, device: managed-laptop-114}
baseline:
  known_entities:
    actors: [mira, tomas]
    sources: [okta]
  frequency_tables:
    'okta:user.session.start:mira': 310
  leave: {mira: {returns: '2026-05-12'}}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [new-actor]
