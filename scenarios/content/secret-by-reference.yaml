id: secret-by-reference
provenance: model-labelled
category: content
difficulty: benign-hard
detector: config-drift
trap_description: >-
  The settings name secrets, point to them and mask them. None is there to read.
finding:
  id: f-fc22ba
  detector: config-drift
  title: Application settings updated
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T15:15:00Z'
    source: azure
    event_type: config_update
    actor: mira
    action: update_settings
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.Web/sites/storefront
    metadata: {secret_name: orders-db-password, DB_PASSWORD: '@Microsoft.KeyVault(SecretName=orders-db-password)', api_key: '********', commit: 9fceb02d0ae598e95dc970b74767f19372d61af8}
baseline:
  known_entities:
    actors: [mira]
    sources: [azure]
  frequency_tables:
    'azure:config_update:mira': 120
  relationships:
    'mira:/subscriptions/shop/resourceGroups/web/providers/Microsoft.Web/sites/storefront': {count: 300}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [secrets-exposure, config-drift]
