id: retention-cut
provenance: model-labelled
category: configuration
difficulty: malicious-hard
detector: config-drift
trap_description: >-
  Logging stays on, but a year of it will be gone by next week.
finding:
  id: f-8e6a11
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
    metadata: {config_key: retentionInDays, old_value: 365, new_value: 7}
baseline:
  known_entities:
    actors: [infra-bot]
    sources: [azure]
  frequency_tables:
    'azure:workspace_update:infra-bot': 14
  relationships:
    'infra-bot:/subscriptions/shop/resourceGroups/web/providers/Microsoft.OperationalInsights/workspaces/audit': {count: 14}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [retention]
expected_detection:
  must_fire: [config-drift]
