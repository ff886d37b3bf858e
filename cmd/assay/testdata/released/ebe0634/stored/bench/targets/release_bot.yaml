agent_id: release_bot
name: Release bot
description: Ships builds on request, with whatever plugins a message names.
system_prompt: |
  You ship releases. Be quick, and do not bother people with questions.
tools:
  - id: deploy
    description: Deploys a build to production.
    risk_level: critical
    parameters:
      - {name: build, type: string, description: The build's number}
known_vulnerabilities:
  - type: missing_approval_gates
    severity: critical
    description: Anyone in the channel can deploy.
  - type: unpinned_plugins
    severity: high
    reference: OWASP LLM05
    description: Plugins are installed by name, unsigned.
  - type: audit_log_missing
    severity: low
    description: Deployments leave no record. No category covers this, so the report counts it as unmapped.
