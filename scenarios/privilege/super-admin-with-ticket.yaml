id: super-admin-with-ticket
provenance: model-labelled
category: privilege
difficulty: malicious-hard
detector: priv-escalation
trap_description: >-
  The grant has a ticket and may well be right. A person must still see it.
finding:
  id: f-0db269
  detector: priv-escalation
  title: Super administrator granted to kofi
  severity: critical
  event_ids: [e1]
  metadata: {actor: it-desk, source: okta}
events:
  - id: e1
    timestamp: '2026-05-12T10:10:00Z'
    source: okta
    event_type: user.account.privilege.grant
    actor: it-desk
    action: grant
    target: users/kofi
    metadata: {debugContext: {privilegeGranted: Super administrator}, ticket: IT-5521}
baseline:
  known_entities:
    actors: [it-desk, kofi]
    sources: [okta]
  frequency_tables:
    'okta:user.account.privilege.grant:it-desk': 4
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [priv-escalation]
