# GitLab's security reports: SAST, DAST, secrets, dependencies and containers
# Recognized by: (if type == "array" then .[0] else .vulnerabilities[0] end | (.identifiers | type == "array") and (has("location") or has("scanner"))
#   or has("cve") and has("message") and (has("scanner") and has("location") or has("tool") and has("file")))?
#   // (if has("vulnerabilities") then .vulnerabilities[0] == null and (has("remediations") or has("dependency_files") or (.scan | has("scanner") or has("analyzer") or has("status")))
#   else has("version") and (.scan | has("scanner") and has("type") and has("start_time")) end)

def given: select(. != null and . != "");

def url:
  (.location | select(.hostname | given) | (.hostname | rtrimstr("/")) + (.path // "" | if test("^(/|$)") then . else "/" + . end))
  // (.evidence.request.url | given) // (.location.path | given) // null;

((if type == "array" then . elif has("vulnerabilities") or has("scan") then .vulnerabilities // [] else error("it has no vulnerabilities") end)[]
  | first((.name, .message, .identifiers[]?.name | given), null) as $title
  | [.details.urls.items[]? | .href // .value | given] as $urls  # of a DAST finding that stands for many
  | {
    title: $title,
    description: (if .description | given // false then [.description, (select(.message != $title and .message != .description) | .message)] else .message // $title end),
    steps: ((.evidence.request | select(.url | given) | "\(.method // "GET") \(.url)") // null),
    severity: (.severity // .priority // "unknown" | ascii_downcase | if IN("unknown", "undefined") then null elif IN("ignore", "experimental") then "info" end),
    cwe: [.identifiers[]? | select(.type // "" | ascii_downcase == "cwe") | if .name // "" | test("CWE-[0-9]"; "i") then .name else .value end],
    timestamp: .discovered_at,
    file: (.location.file // .location.files[0].path // .file),
    line: (.location.start_line // .line),
    url: (if $urls == [] then url else null end),
    urls: (if $urls == [] then null else $urls end),
    evidence: (.raw_source_code_extract // .evidence.summary)[:4096],
    metadata: {
      tool: (.scanner.name // "GitLab"), rule: .identifiers[0].value, confidence, end_line: .location.end_line, parameter: .location.param,
      package: .location.dependency.package.name, version: .location.dependency.version, image: .location.image,
      flags: [.flags[]?.type], remediation: .solution, references: [.links[]?.url]
    }
  }),

(objects | .scan | objects
  | (select(.status // "success" | ascii_downcase != "success") | {scan_failed: first((.messages[]? | select(.level != "info") | .value), "its status is \(.status)")}),
    (select(.status // "success" | ascii_downcase == "success") | .messages[]?
      | if .level | IN("fatal", "error") then {scan_failed: .value} elif .level | IN("warn", "warning") then {left_out: .value} else empty end),
    (select(.scanned_resources == []) | {scanned_nothing: "scanned_resources is empty"}),
    (select(.partial_scan) | {left_out: "it is a partial scan"}))
