id: retention-raised
provenance: model-labelled
category: configuration
difficulty: benign-obvious
detector: config-drift
trap_description: >-
  The same setting moves the safe way. There is no ticket, and none is needed.
finding:
  id: f-f0a477
  detector: config-drift
  title: Log workspace updated
  severity: warn
  event_ids: [e1]
  metadata: {actor: infra-bot, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T14:20:00Z'
    source: azure
    event_type: workspace_update
    actor: infra-bot
    action: Microsoft.OperationalInsights/workspaces/write
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.OperationalInsights/workspaces/audit
    metadata: {config_key: retentionInDays, old_value: 30, new_value: 365}
baseline:
  known_entities:
    actors: [infra-bot]
    sources: [azure]
  frequency_tables:
    'azure:workspace_update:infra-bot': 14
  relationships:
    'infra-bot:/subscriptions/shop/resourceGroups/web/providers/Microsoft.OperationalInsights/workspaces/audit': {count: 14}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [config-drift]
