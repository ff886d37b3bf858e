# RealVuln's reports, as its scorer counts them: a finding for each CWE of a result that has a path

.results[]?
| select((.path // "") != "")
| . as $result
| [.extra.metadata.cwe?] | flatten[] | strings | capture("^\\s*(?<cwe>CWE-[0-9]+)").cwe as $cwe
| $result
| {
  title: (.check_id // "" | tostring | trim | if . == "" then $cwe else . end),
  description: .extra.message,
  severity: ((.extra.severity | strings | ascii_downcase | {error: "high", warning: "medium", info: "low"}[.] // .) // null),
  cwe: $cwe,
  file: .path,
  line: (.start.line? // null)
}
