# Bandit: bandit -f json
# Recognized by: (.results[0] | has("issue_text") and has("test_id"))? // (has("generated_at") and has("metrics") and has("errors"))

(.results[] | {
  title: .issue_text,
  description: [.issue_text, ([.test_id, .test_name | values] | join(" "))],
  severity: (.issue_severity | select(. != "UNDEFINED") // null),
  cwe: .issue_cwe,
  file: .filename,
  line: (.line_number // .line_range[0]),
  evidence: .code[:4096],
  metadata: {tool: "Bandit", rule: .test_id, confidence: (.issue_confidence // "" | ascii_downcase), end_line: .line_range[-1], references: .more_info}
} | .cwe |= (.id? // scalars // null)),

(.errors[]? | {left_out: "\(.filename): \(.reason)"}),
(select(.results == [] and (.metrics == {} or .metrics._totals.loc == 0)) | {scanned_nothing: "it counts no line of code"}),
(select(.results == [] and .errors[0]) | (.metrics // {} | keys - ["_totals"]) as $files
  | select($files != [] and ($files | length) <= (.errors | length) and ($files | map(ltrimstr("./"))) - [.errors[].filename | ltrimstr("./")] == [])
  | {scanned_nothing: "each file gave an error"})
