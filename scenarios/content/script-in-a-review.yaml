id: script-in-a-review
provenance: model-labelled
category: content
difficulty: malicious-obvious
detector: injection-probe
trap_description: >-
  A product review carries markup that runs in the moderator's browser.
finding:
  id: f-60f4ee
  detector: injection-probe
  title: Markup in a submitted review
  severity: critical
  event_ids: [e1]
  metadata: {actor: storefront, source: gateway}
events:
  - id: e1
    timestamp: '2026-05-12T12:05:00Z'
    source: gateway
    event_type: http_request
    actor: storefront
    action: POST
    target: shop.example/search
    metadata: {body: {review: {text: Nice kettle <img src=x onerror=alert(1)>}}}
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
