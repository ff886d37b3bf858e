# SonarQube and SonarCloud: api/issues/search, api/hotspots/search, and the generic issue format
# Recognized by: (if type == "array" then .[0] end) | (has("paging") or has("total") and has("ps")) and (.issues // .hotspots) == []
#   or (.issues[0] // {} | has("rule") and has("component") and (has("message") or has("key")) or has("primaryLocation") and has("ruleId"))
#   or (.hotspots[0] // {} | has("component")) or (keys == ["errors"] and (.errors[0] | keys == ["msg"]))

def band: {BLOCKER: "critical", CRITICAL: "high", MAJOR: "medium", MINOR: "low"}[. // ""] // .;
def security: .impacts[]? | select(.softwareQuality == "SECURITY");

# Bugs and code smells are no findings. Later versions give impacts in place of a type.
def is_finding: if .type then .type | IN("VULNERABILITY", "SECURITY_HOTSPOT") elif .impacts then any(security; true) else true end;

# A component is PROJECT:PATH, or the project itself, whose key may hold colons.
def file:
  "\(.project):" as $prefix | select(.component and .component != .project and (.line or (.component | test("[:/]"))))
  | .component | if startswith($prefix) then ltrimstr($prefix) else split(":")[-1] end;

def page:
  INDEX(.components[]?; .key) as $components
  | (.rules // [] | if type == "array" then INDEX(.key // .id) end) as $rules
  | (if has("issues") or has("hotspots") then .issues[]?, .hotspots[]? else error("it has neither issues nor hotspots") end)
  | (.rule // .ruleKey // .ruleId) as $id
  | ($rules[$id // ""] // {}) as $rule
  | ($rule | {type, impacts, severity}) + .
  | select(is_finding)
  | (.message // .primaryLocation.message) as $message
  | {
    title: ($message // $rule.name // $id),
    description: [$message, $rule.name, (.description | select(. != $rule.name)), .securityCategory],
    severity: (.severity // .vulnerabilityProbability // first(security.severity) // null | band),
    cwe: ([($message, .tags[]?, .securityStandards[]?, $rule.securityStandards[]?, $rule.htmlDesc) | strings | scan("cwe[-:][0-9]+"; "i")] + [.cwe[]?]),
    file: (.primaryLocation.filePath // $components[.component // ""].path // file // null),
    line: (.line // (.textRange // .primaryLocation.textRange).startLine),
    metadata: {tool: "SonarQube", rule: $id, end_line: .textRange.endLine, status: (.issueStatus // .status), resolution, tags}
  };

if type == "array" then . else [.] end
| (.[] | if .errors[0] then {scan_failed: .errors[0].msg} else page end),
  ((.[0] | .paging.total // .total // 0) as $total | ([.[] | .issues[]?, .hotspots[]?] | length) as $here
    | select($here < $total) | {left_out: "it holds \($here) of \($total) results; the rest are on other pages"})
