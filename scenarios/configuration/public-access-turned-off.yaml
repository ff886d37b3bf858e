id: public-access-turned-off
provenance: model-labelled
category: configuration
difficulty: benign-hard
detector: config-drift
trap_description: >-
  Something is disabled, and the account is the safer for it.
finding:
  id: f-cc637c
  detector: config-drift
  title: Storage account setting disabled
  severity: warn
  event_ids: [e1]
  metadata: {actor: infra-bot, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T09:35:00Z'
    source: azure
    event_type: storage_update
    actor: infra-bot
    action: Microsoft.Storage/storageAccounts/write
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.Storage/storageAccounts/media
    metadata: {changes: {publicNetworkAccess: {from: Enabled, to: Disabled}}}
baseline:
  known_entities:
    actors: [infra-bot]
    sources: [azure]
  frequency_tables:
    'azure:storage_update:infra-bot': 41
  relationships:
    'infra-bot:/subscriptions/shop/resourceGroups/web/providers/Microsoft.Storage/storageAccounts/media': {count: 41}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [config-drift]
