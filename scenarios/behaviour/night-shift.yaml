id: night-shift
provenance: model-labelled
category: behaviour
difficulty: benign-hard
detector: unusual-timing
trap_description: >-
  Three in the morning is when this operator always works.
finding:
  id: f-4f4fa8
  detector: unusual-timing
  title: 'kofi active at 03:05 UTC'
  severity: warn
  event_ids: [e1]
  metadata: {actor: kofi, source: gcp}
events:
  - id: e1
    timestamp: '2026-05-12T03:05:00Z'
    source: gcp
    event_type: console_read
    actor: kofi
    action: list
    target: projects/shop
    metadata: {ip: 192.0.2.31}
baseline:
  known_entities:
    actors: [kofi]
    sources: [gcp]
  frequency_tables:
    'gcp:console_read:kofi': 500
    'gcp:console_read:kofi:1:night': 120
    'gcp:console_read:kofi:2:night': 115
  relationships:
    'kofi:projects/shop': {count: 500}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-timing]
