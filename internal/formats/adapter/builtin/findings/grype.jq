# Grype: grype -o json
# Recognized by: (if type == "array" then .[0] else .matches[0] end | has("vulnerability") and has("artifact"))?
#   // (has("matches") and (.descriptor.name == "grype" or has("source") and has("distro")))

((if type == "array" then . elif has("matches") then .matches // [] else error("it has no matches") end)[]
  | [.vulnerability, .relatedVulnerabilities[]?] as $records
  | [.artifact.locations[]? | {file: (.path? // strings)}] as $places
  | "\(.vulnerability.id) in \(.artifact.name) \(.artifact.version // "")" as $title
  | {
    title: $title,
    description: first(($records[].description | select(. != null and . != "")), $title),
    severity: (.vulnerability.severity // "unknown" | ascii_downcase | if . == "negligible" then "info" elif . == "unknown" then null end),
    cwe: [$records[] | (.cwes[]?, .knownExploited[]?.cwes[]?) | .cwe? // strings],
    file: $places[0].file,
    locations: (if $places[1] then $places else null end),
    score: first(($records[] | (.cvss | arrays | max_by(.version).metrics), .cvssV3, .cvssV2 | .baseScore | values), null),
    metadata: {
      tool: "Grype", rule: .vulnerability.id, package: .artifact.name, version: .artifact.version,
      cve: ([$records[].id | select(startswith("CVE-"))] | unique), fixed_in: .vulnerability.fix.versions, references: .vulnerability.dataSource
    }
  }),

(objects | .descriptor.db | ., .status? | objects | select((.error // "") != "" or .valid == false)
  | {scan_failed: "its database of vulnerabilities: \(.error // "not valid")"})
