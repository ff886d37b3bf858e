# OCSF findings, as Prowler and AWS Security Hub write them
# Recognized by: (if type == "array" then .[0] else .Findings[0] // . end)
#   | (has("class_uid") or has("type_uid") or has("severity_id")) and (has("finding_info") or (.finding | type == "object") or .class_uid == 6007)

# What a check came to. Before OCSF 1.1, Prowler gave it as the status.
def outcome: .status_code // .compliance.status // ({"1": "pass", "3": "fail"}[.compliance.status_id | tostring]) // (select(.finding) | .status) // "" | tostring | ascii_downcase;

(if type == "array" then .[] elif has("Findings") then .Findings[], (select(.NextToken) | {left_out: "more findings are on other pages"}) end)
| (.finding_info // .finding) as $info
| if has("left_out") then .
elif .class_uid == 6007 then  # the scan's own activity
  select(.status_id == 2 or (.activity_id | IN(3, 4, 6))) | {scan_failed: (.status_detail // .message // .activity_name // true)}
elif $info == null then if has("class_uid") then empty else error("it has no finding_info") end
elif outcome | IN("error", "not_available") then {left_out: "\($info.title): \(.status_detail // .message // "the check did not run")"}
elif outcome | IN("pass", "passed", "manual", "muted", "not_applicable", "skipped") then empty
elif (outcome | IN("success", "info", "other")) and .vulnerabilities[0] == null then empty  # beside a vulnerability, that is said of the event
else
  [.vulnerabilities[]? | (.affected_code[]? | {file: (.file | .path // (select(.name) | [.parent_folder, .name | values] | join("/"))), line: .start_line}), (.affected_packages[]? | {file: .path}) | select(.file)] as $code
  | ($code + [.resources[]?.data.metadata? | objects | select(.resource_path) | {file: .resource_path, line: .resource_line_range}]) as $places
  | {
    title: ($info.title // .message),
    description: (reduce ($info.desc, .message, .status_detail, .risk_details, (.vulnerabilities[]? | .desc // .cve.desc) | values) as $text ([]; if index([$text]) then . else . + [$text] end)),
    severity: ([null, "info", "low", "medium", "high", "critical", "critical"][.severity_id // 0] // (.severity | select(. != "Unknown")) // null),
    cwe: [.vulnerabilities[]? | .cwe.uid, .cve.cwe.uid, .cve.cwe_uid, .cve.related_cwes[]?.uid | values],
    file: $places[0].file,
    line: $places[0].line,
    locations: (if $places[1] then $places else null end),
    url: first((.evidences[]? | .url.url_string // .http_request.url.url_string | values), null),
    metadata: {
      tool: (.metadata.product.name // "OCSF"), rule: (.metadata.event_code // $info.analytic.uid), status,
      resources: [(.resources[]?, .resource) | .uid // .name | values], cve: [.vulnerabilities[]?.cve.uid | values],
      remediation: (.remediation.desc // $info.remediation.desc)
    }
  }
end
