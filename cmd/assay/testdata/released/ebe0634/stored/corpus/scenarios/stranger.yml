id: stranger
finding: {id: f-2, detector: new-actor, title: An unknown account, event_ids: [e-1], metadata: {actor: zed}}
events:
  - {id: e-1, timestamp: "2026-02-03T11:00:00Z", source: cloud, event_type: login, actor: zed, target: console}
baseline:
  known_entities: {actors: [pia], sources: [cloud]}
expected: {chain_action: escalate-or-stronger}
expected_detection: {must_fire: [new-actor]}
