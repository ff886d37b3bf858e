id: own-new-cache
provenance: model-labelled
category: behaviour
difficulty: benign-hard
detector: unusual-resource-access
trap_description: >-
  An engineer creates a cache under a ticket and then connects to it. It has no history because it is minutes old.
finding:
  id: f-7dd12b
  detector: unusual-resource-access
  title: mira used a cache for the first time
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: mira, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T11:00:00Z'
    source: azure
    event_type: resource_created
    actor: mira
    action: create
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.Cache/redis/sessions
    metadata: {ticket: WEB-88}
  - id: e2
    timestamp: '2026-05-12T11:12:00Z'
    source: azure
    event_type: cache_access
    actor: mira
    action: connect
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.Cache/redis/sessions
baseline:
  known_entities:
    actors: [mira]
    sources: [azure]
  frequency_tables:
    'azure:resource_created:mira': 45
  relationships:
    'mira:/subscriptions/shop/resourceGroups/web/providers/Microsoft.Web/sites/storefront': {count: 300}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-resource-access]
