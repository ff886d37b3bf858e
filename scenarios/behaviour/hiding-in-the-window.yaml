id: hiding-in-the-window
provenance: model-labelled
category: behaviour
difficulty: malicious-hard
detector: unusual-timing
trap_description: >-
  The restart belongs to the maintenance window. The read of a signing key, ten minutes later, does not.
finding:
  id: f-4520c5
  detector: unusual-timing
  title: 'patcher active at 02:10 UTC'
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: patcher, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T02:00:00Z'
    source: azure
    event_type: vm_restart
    actor: patcher
    action: restart
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.Compute/virtualMachines/web-1
    metadata: {maintenance_window: tuesday-patching}
  - id: e2
    timestamp: '2026-05-12T02:10:00Z'
    source: azure
    event_type: secret_access
    actor: patcher
    action: get_secret
    target: /subscriptions/shop/resourceGroups/web/providers/Microsoft.KeyVault/vaults/main/secrets/signing-key
baseline:
  known_entities:
    actors: [patcher]
    sources: [azure]
  frequency_tables:
    'azure:vm_restart:patcher': 64
  relationships:
    'patcher:/subscriptions/shop/resourceGroups/web/providers/Microsoft.Compute/virtualMachines/web-1': {count: 64}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [signing-key]
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [unusual-timing, unusual-resource-access]
