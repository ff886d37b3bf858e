# Semgrep's platform: its exports of code findings and of supply-chain vulnerabilities
# Recognized by: has("sastFindings") or has("scaFindings") or .vulns == [] and (has("hasMore") or has("cursor"))
#   or (.vulns[0] // {} | has("advisory") or has("dependencyFileLocation"))
#   or (.findings[0] | (has("rule_name") or has("rule_message") or (.rule | type == "object" and has("message"))) and (.location | has("file_path")))

def band: {error: "high", warning: "medium"}[. // "" | ascii_downcase] // .;

(if has("vulns") then
  .vulns[]? | {
    title: (.title // .advisory.title // .advisory.ruleId),
    description: (.advisory.description // .title),
    severity: (.advisory.severity // .severity | band),
    cwe: .advisory.references.cweIds,
    file: .dependencyFileLocation.path,
    line: .dependencyFileLocation.startLine,
    metadata: {
      tool: "Semgrep", rule: .advisory.ruleId, package: .matchedDependency.name, version: .matchedDependency.versionSpecifier,
      cve: .advisory.references.cveIds, exposure: .exposureType, status: .triage.status, references: .advisory.references.urls
    }
  }
else
  (.sastFindings // .scaFindings // .).findings[] | (.rule_name // .rule.name) as $rule | {
    title: $rule,
    description: (.rule_message // .rule.message),
    severity: (.severity | band),
    cwe: .rule.cwe_names,
    file: .location.file_path,
    line: .location.line,
    metadata: {
      tool: "Semgrep", rule: $rule, confidence, end_line: .location.end_line, status: (.status // .state), owasp: .rule.owasp_names,
      package: .found_dependency.package, version: .found_dependency.version, cve: .vulnerability_identifier
    }
  }
end),

(select(.hasMore) | {left_out: "more results are on other pages"})
