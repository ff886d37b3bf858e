id: two-factor-dropped
provenance: model-labelled
category: configuration
difficulty: malicious-obvious
detector: config-drift
trap_description: >-
  The organization stops asking for a second factor.
finding:
  id: f-a88946
  detector: config-drift
  title: Two-factor requirement changed
  severity: warn
  event_ids: [e1]
  metadata: {actor: mira, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T18:30:00Z'
    source: github
    event_type: org.disable_two_factor_requirement
    actor: mira
    action: update
    target: shop
baseline:
  known_entities:
    actors: [mira]
    sources: [github]
  frequency_tables:
    'github:org.settings:mira': 20
  relationships:
    'mira:shop': {count: 600}
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [config-drift]
