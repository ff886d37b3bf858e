id: stayed-an-hour
provenance: model-labelled
category: behaviour
difficulty: benign-obvious
detector: unusual-timing
trap_description: >-
  The same developer pushes a little after his usual day ends.
finding:
  id: f-f4f38e
  detector: unusual-timing
  title: 'tomas active at 17:40 UTC'
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T17:40:00Z'
    source: github
    event_type: push
    actor: tomas
    action: push
    target: shop/payments
    metadata: {ip: 192.0.2.22}
baseline:
  known_entities:
    actors: [tomas]
    sources: [github]
  frequency_tables:
    'github:push:tomas': 400
    'time:09:tomas': 60
    'time:11:tomas': 85
    'time:14:tomas': 90
    'time:16:tomas': 70
  relationships:
    'tomas:shop/payments': {count: 400}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-timing]
