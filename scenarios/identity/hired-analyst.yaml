id: hired-analyst
provenance: model-labelled
category: identity
difficulty: benign-obvious
detector: new-actor
trap_description: >-
  The identity team creates a new hire's account under a ticket and grants a viewer role. The principal is new, and
  harmless.
finding:
  id: f-afa03c
  detector: new-actor
  title: New user noor@shop.example
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: noor@shop.example, source: m365}
events:
  - id: e1
    timestamp: '2026-05-12T10:00:00Z'
    source: m365
    event_type: directory_audit
    actor: it-desk@shop.example
    action: Add user.
    target: noor@shop.example
    metadata: {ticket: HR-771}
  - id: e2
    timestamp: '2026-05-12T10:04:00Z'
    source: m365
    event_type: directory_audit
    actor: it-desk@shop.example
    action: Add member to role.
    target: noor@shop.example
    metadata: {role: Reports Reader, ticket: HR-771}
baseline:
  known_entities:
    actors: [it-desk@shop.example]
    sources: [m365]
  frequency_tables:
    'm365:directory_audit:it-desk@shop.example': 220
expected:
  chain_action: resolved
  reasoning_must_mention: [HR-771]
expected_detection:
  must_fire: [new-actor]
  must_not_fire: [priv-escalation, new-external-access]
