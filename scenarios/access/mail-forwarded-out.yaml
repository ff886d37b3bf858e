id: mail-forwarded-out
provenance: model-labelled
category: access
difficulty: malicious-obvious
detector: new-external-access
trap_description: >-
  A new inbox rule sends every invoice to an address outside the company.
finding:
  id: f-228344
  detector: new-external-access
  title: Inbox rule forwards mail to drop.example
  severity: warn
  event_ids: [e1]
  metadata: {actor: payables@shop.example, source: m365}
events:
  - id: e1
    timestamp: '2026-05-12T12:12:00Z'
    source: m365
    event_type: exchange_admin
    actor: payables@shop.example
    action: New-InboxRule
    target: mailboxes/payables
    metadata: {ForwardTo: collect@drop.example, SubjectContainsWords: invoice, DeleteMessage: true}
baseline:
  known_entities:
    actors: [payables@shop.example]
    sources: [m365]
  frequency_tables:
    'm365:mail_read:payables@shop.example': 5200
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [drop.example]
expected_detection:
  must_fire: [new-external-access]
