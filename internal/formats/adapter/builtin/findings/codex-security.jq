# Codex Security: findings.json, and what coverage.json and scan-manifest.json say of the scan
# Recognized by: (.documentType // "" | IN("codex-security.findings", "codex-security.coverage", "codex-security.scan-manifest"))
#   or (.findings[0] | has("taxonomy") and has("locations") or has("findingId") and has("occurrenceId"))

# Most parts are either a text or an object with one.
def summary: (objects | .summary // .rationale // .why) // strings // null;

if .documentType == "codex-security.scan-manifest" then
  .scan | select(.status // "completed" | . != "completed") | {scan_failed: "its status is \(.status)"}
elif .documentType == "codex-security.coverage" then
  (select(.completeness // "complete" | . != "complete") | {left_out: "its coverage is \(.completeness)"}),
  (.deferred[]? | {left_out: "deferred: \(.reason? // .id? // .)"}),
  (.explicitExclusions[]? | {left_out: "excluded: \(.pattern? // .path? // .)"}),
  (.surfaces[]? | select(.disposition == "needs_follow_up") | {left_out: "to follow up: \(.label // .id)"})
else
  .findings[] | [.locations[]? | {file: (.path // .file), line: (.startLine // .line)}] as $places | {
    title,
    description: [.summary // .description, (.rootCause // .root_cause | summary), (.attackPath | summary), (.attackPath.impact? | summary)],
    steps: (.attackPath.steps? // null),
    severity: (.severity | .level? // strings // null | if . == "informational" then "info" end),
    cwe: (.taxonomy.cwe // .cwe),
    file: $places[0].file,
    line: $places[0].line,
    locations: (if $places[1] then $places else null end),
    score: (.severity.score? // null),
    evidence: ([(.codeEvidence // .code_evidence)[]?.code | values] | join("\n")[:4096]),
    metadata: {
      tool: "Codex Security", rule: .ruleId, id: .findingId, category: .taxonomy.category, confidence: (.confidence.level? // null),
      end_line: .locations[0].endLine, validation: (.validation | summary), remediation
    }
  }
end
