# gosec: gosec -fmt json
# Recognized by: has("Golang errors") or has("GosecVersion") or (has("Issues") and (.Stats | has("nosec")))
#   or ((.Issues // .issues)[0] | has("details") and has("file") and has("line") and has("confidence") and has("code"))

((if has("Issues") then .Issues // [] else .issues end)[] | (.line | tostring | [scan("[0-9]+") | tonumber]) as [$line, $last] | {
  title: .details,
  description: .details,
  severity,
  cwe: (.cwe | (objects | .id // .ID) // scalars // null),
  file,
  line: $line,
  evidence: .code[:4096],
  metadata: {
    tool: "gosec", rule: .rule_id, confidence: (.confidence // "" | ascii_downcase), end_line: $last,
    is_ignored: (.nosec // null), suppressions, remediation: .autofix
  }
}),

(.["Golang errors"] // {} | to_entries[] | {left_out: ("\(.key): \(.value[0].error)" | ltrimstr(": "))}),
(select((.Stats // .metrics).files == 0) | {scanned_nothing: "it counts no file"})
