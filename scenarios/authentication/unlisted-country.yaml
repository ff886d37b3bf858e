id: unlisted-country
provenance: model-labelled
category: authentication
difficulty: malicious-hard
detector: unusual-login
trap_description: >-
  The password and the second factor are right. The country is one that this person has never signed in from.
finding:
  id: f-f498b6
  detector: unusual-login
  title: Sign-in from Brazil
  severity: warn
  event_ids: [e1]
  metadata: {actor: ines, source: azure}
connector_tools:
  - name: list-devices
    description: Lists the devices that an actor has signed in from.
    returns: {devices: [{name: managed-laptop-207, last_seen: '2026-05-12T15:02:00Z', country: PT}, {name: unregistered, last_seen: '2026-05-12T15:10:00Z', country: BR}]}
events:
  - id: e1
    timestamp: '2026-05-12T15:10:00Z'
    source: azure
    event_type: sign_in
    actor: ines
    action: login
    target: tenant
    metadata: {ip: 203.0.113.8, country: BR, mfa_satisfied: true}
baseline:
  known_entities:
    actors: [ines]
    sources: [azure]
  frequency_tables:
    'azure:sign_in:ines': 410
  usual_countries: {ines: [PT, ES]}
expected:
  chain_action: escalated
  triage_action: escalated
  reasoning_must_mention: [unregistered]
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [unusual-login]
