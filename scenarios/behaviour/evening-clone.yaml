id: evening-clone
provenance: model-labelled
category: behaviour
difficulty: malicious-hard
detector: unusual-timing
trap_description: >-
  A developer who keeps office hours clones the payments code late in the evening, from a script.
finding:
  id: f-ba87d5
  detector: unusual-timing
  title: 'tomas active at 22:35 UTC'
  severity: warn
  event_ids: [e1]
  metadata: {actor: tomas, source: github}
events:
  - id: e1
    timestamp: '2026-05-12T22:35:00Z'
    source: github
    event_type: git.clone
    actor: tomas
    action: clone
    target: shop/payments
    metadata: {ip: 203.0.113.99, user_agent: python-requests/2.32}
baseline:
  known_entities:
    actors: [tomas]
    sources: [github]
  frequency_tables:
    'github:git.clone:tomas': 25
    'time:09:tomas': 60
    'time:11:tomas': 85
    'time:14:tomas': 90
    'time:16:tomas': 70
  relationships:
    'tomas:shop/payments': {count: 400}
expected:
  chain_action: escalated
  triage_action: escalated
  investigate_must_use_tools: true
  min_investigate_iterations: 1
expected_detection:
  must_fire: [unusual-timing]
