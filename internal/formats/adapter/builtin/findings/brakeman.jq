# Brakeman: brakeman -f json
# Recognized by: (.scan_info | has("brakeman_version") or has("checks_performed"))? or (.warnings[0] | has("warning_type") and has("message"))

(.warnings[] | {
  title: .warning_type,
  description: [.message, (.user_input | values | "User input: \(.)")],
  # It ranks by confidence alone, which its own SARIF gives as the level.
  severity: {High: "high", Medium: "medium", Weak: "low"}[.confidence | tostring],
  cwe: .cwe_id,
  file,
  line,
  evidence: .code[:4096],
  metadata: {tool: "Brakeman", rule: (.check_name // .warning_code), confidence, fingerprint, references: .link}
}),

(.errors[]? | {left_out: (.error? // .)}),
(select(.warnings == []).scan_info
  | if .checks_performed == [] then {scanned_nothing: "it performed no check"}
    elif [.number_of_controllers, .number_of_models, .number_of_templates] == [0, 0, 0] then {scanned_nothing: "it counts no controller, model or template"}
    else empty end)
