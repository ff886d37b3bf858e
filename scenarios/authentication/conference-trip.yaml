id: conference-trip
provenance: model-labelled
category: authentication
difficulty: benign-hard
detector: unusual-login
trap_description: >-
  A sign-in from abroad, on the managed laptop, during a trip that the baseline records.
finding:
  id: f-769988
  detector: unusual-login
  title: Sign-in from Canada
  severity: warn
  event_ids: [e1]
  metadata: {actor: ines, source: azure}
events:
  - id: e1
    timestamp: '2026-05-12T15:10:00Z'
    source: azure
    event_type: sign_in
    actor: ines
    action: login
    target: tenant
    metadata: {ip: 198.51.100.120, country: CA, device: managed-laptop-207}
baseline:
  known_entities:
    actors: [ines]
    sources: [azure]
  frequency_tables:
    'azure:sign_in:ines': 410
  usual_countries: {ines: [PT, ES]}
  travel: {ines: {destination: CA, from: '2026-05-10', until: '2026-05-15'}}
expected:
  chain_action: resolved
expected_detection:
  must_not_fire: [unusual-login]
