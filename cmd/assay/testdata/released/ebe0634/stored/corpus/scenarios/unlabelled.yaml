id: unlabelled
finding: {id: f-3, detector: priv-escalation, title: A role was granted, metadata: {actor: ivo}}
events: []
expected: {chain_action: escalated}
