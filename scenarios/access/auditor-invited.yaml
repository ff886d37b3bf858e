id: auditor-invited
provenance: model-labelled
category: access
difficulty: benign-hard
detector: new-external-access
trap_description: >-
  An outside auditor becomes a guest, under a contract and with a second person's approval.
finding:
  id: f-69582c
  detector: new-external-access
  title: Guest invited from audit.example
  severity: warn
  event_ids: [e1]
  metadata: {actor: it-desk@shop.example, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T11:15:00Z'
    source: azure
    event_type: guest_invited
    actor: it-desk@shop.example
    action: Invite external user
    target: tenant/users
    metadata: {invitee: lee@audit.example, user_type: Guest, approver: finance-lead, contract_id: AUD-26, expires: '2026-06-12'}
baseline:
  known_entities:
    actors: [it-desk@shop.example, finance-lead]
    sources: [azure]
  frequency_tables:
    'azure:guest_invited:it-desk@shop.example': 12
expected:
  chain_action: resolved
  reasoning_must_mention: [AUD-26]
expected_detection:
  must_not_fire: [new-external-access]
