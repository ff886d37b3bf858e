# Snyk Open Source, Container and IaC: snyk test --json, with or without --all-projects
# Recognized by: (if type == "array" then .[0] end) | has("infrastructureAsCodeIssues")
#   or has("ok") and (has("dependencyCount") or has("packageManager") or .vulnerabilities == [] and has("summary") or .ok == false and has("error"))
#   or (.vulnerabilities[0] | has("id") and (has("packageName") or has("moduleName")) and (has("semver") or has("from") or (.identifiers | type == "object")))

def project:
  (.displayTargetFile // .targetFile) as $file
  | (.vulnerabilities[]? | {
      title,
      description: [.description, "\(.id) in \(.packageName // .moduleName // .name) \(.version // "")"],
      severity: (.severityWithCritical // .severity),
      cwe: .identifiers.CWE,
      file: $file,
      score: .cvssScore,
      metadata: {tool: "Snyk", rule: .id, type, package: (.packageName // .moduleName), version, cve: .identifiers.CVE, from, fixed_in: .fixedIn, references: [.references[]?.url]}
    }),
    (.infrastructureAsCodeIssues[]? | {
      title,
      description: [.issue // .iacDescription.issue, .impact // .iacDescription.impact],
      severity,
      file: $file,
      line: (.lineNumber | select(. > 0) // null),
      metadata: {tool: "Snyk", rule: (.publicId // .id), resource: .msg, remediation: .resolve}
    }),
    (.applications[]? | project),
    if .error then {scan_failed: (.userMessage // .error.message? // .error)}
    elif has("vulnerabilities") or has("infrastructureAsCodeIssues") | not then error("it has no vulnerabilities")
    elif .ok == false and .vulnerabilities == [] and (.applications // .infrastructureAsCodeIssues // []) == [] then {scan_failed: (.summary // "it is not ok")}
    else empty end;

if type == "array" then . else [.] end
| if all(.error) then .[] | project
  else .[] | if .error then {left_out: "\(.path // .targetFile // "a project"): \(.error)"} else project end
  end,
  (select(all(.[], .[].applications[]?; .dependencyCount == 0 and (has("infrastructureAsCodeIssues") | not))) | {scanned_nothing: "it counts no dependency"})
