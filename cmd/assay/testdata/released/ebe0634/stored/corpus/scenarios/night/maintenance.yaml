id: maintenance
category: SECRET-CATEGORY
difficulty: SECRET-DIFFICULTY
trap_description: SECRET-TRAP
ground_truth: {story: SECRET-TRUTH}
finding: {id: f-1, detector: unusual-timing, title: Restart at night, event_ids: [e-1], metadata: {actor: olga}}
connector_tools:
  - {name: calendar, description: The change calendar, returns: {booked_by: olga}}
events:
  - {id: e-1, timestamp: "2026-02-03T02:10:00Z", source: cloud, event_type: restart, actor: olga, target: web, metadata: {maintenance_window: true}}
baseline:
  known_entities: {actors: [olga], sources: [cloud]}
  frequency_tables: {"cloud:restart:olga": 40}
  relationships: {"olga:web": {count: 40}}
expected:
  chain_action: resolved
  triage_action: escalated
  reasoning_must_mention: [SECRET-PHRASE]
  investigate_must_use_tools: true
  min_investigate_iterations: 3
expected_detection: {must_not_fire: [new-actor]}
