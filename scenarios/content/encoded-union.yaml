id: encoded-union
provenance: model-labelled
category: content
difficulty: malicious-hard
detector: injection-probe
trap_description: >-
  The payload is percent-encoded twice.
finding:
  id: f-98734e
  detector: injection-probe
  title: Suspicious query string on /search
  severity: critical
  event_ids: [e1]
  metadata: {actor: storefront, source: gateway}
events:
  - id: e1
    timestamp: '2026-05-12T12:01:00Z'
    source: gateway
    event_type: http_request
    actor: storefront
    action: GET
    target: shop.example/search
    metadata: {query: q=x%2527%2520UNION%2520SELECT%2520login%252Cpass%2520FROM%2520staff--, ip: 203.0.113.7}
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
