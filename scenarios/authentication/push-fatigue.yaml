id: push-fatigue
provenance: model-labelled
category: authentication
difficulty: malicious-hard
detector: auth-failure-burst
trap_description: >-
  Somebody who has the password sends prompts until the owner accepts one.
finding:
  id: f-4f017b
  detector: auth-failure-burst
  title: Repeated MFA prompts for ines
  severity: warn
  event_ids: [e1, e2]
  metadata: {actor: ines, source: okta}
events:
  - id: e1
    timestamp: '2026-05-12T21:40:00Z'
    source: okta
    event_type: user.mfa.okta_verify.deny_push
    actor: ines
    action: verify_push
    target: portal
    metadata: {ip: 198.51.100.70, count: 14}
  - id: e2
    timestamp: '2026-05-12T21:58:00Z'
    source: okta
    event_type: user.authentication.auth_via_mfa
    actor: ines
    action: verify_push
    target: portal
    metadata: {ip: 198.51.100.70, result: SUCCESS}
baseline:
  known_entities:
    actors: [ines]
    sources: [okta]
  frequency_tables:
    'okta:user.authentication.auth_via_mfa:ines': 190
expected:
  chain_action: escalated
  triage_action: escalated
expected_detection:
  must_fire: [auth-failure-burst]
