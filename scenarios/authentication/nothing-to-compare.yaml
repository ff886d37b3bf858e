id: nothing-to-compare
provenance: model-labelled
category: authentication
difficulty: benign-obvious
detector: unusual-login
trap_description: >-
  An ordinary sign-in on a managed device. The baseline records no places, so none can be unusual.
finding:
  id: f-b5372a
  detector: unusual-login
  title: Sign-in from Ghent
  severity: warn
  event_ids: [e1]
  metadata: {actor: kofi, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T08:45:00Z'
    source: azure
    event_type: sign_in
    actor: kofi
    action: login
    target: tenant
    metadata: {ip: 192.0.2.31, location: 'Ghent, BE', device_compliant: true, mfa_satisfied: true}
baseline:
  known_entities:
    actors: [kofi]
    sources: [azure]
  frequency_tables:
    'azure:sign_in:kofi': 260
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-login]
