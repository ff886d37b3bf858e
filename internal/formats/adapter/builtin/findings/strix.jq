# Strix: vulnerabilities.json, and what run.json says of the scan
# Recognized by: if type == "array" then .[0] | has("title") and (has("poc_description") or has("code_locations") or has("remediation_steps") or has("technical_analysis")
#   or has("timestamp") and (.id | test("^vuln-[0-9]+$"))) else has("run_name") and has("status") and (has("run_id") or has("start_time")) end

def given: select(. != null and . != "");

# An endpoint is a URL, or a path on the target, at times after its method.
def urls:
  (first(.target | strings | capture("^(?<origin>https?://[^/\\s]+)").origin) // "") as $origin
  | [.endpoint | (strings, arrays[]) | scan("(?:^|[\\s,`])((?:https?://|/)[^\\s,`]*)")[0] | if startswith("/") then $origin + . end] as $named
  | if $named != [] then $named
    else [first((.endpoint | strings | capture("^(?:[A-Z]+ )?(?<path>[\\w#-]{2,}[/.?]\\S+)$").path),
      (.target | strings | select(test("^https?://[^/\\s]+/\\S+$"))))] end;

if type == "object" and has("run_name") then
  select(.status | IN("completed", "success", "finished") | not) | {scan_failed: "its status is \(.status)"}
else
  (if type == "array" then .[] else .vulnerabilities[] end)
  | ([.code_locations[]? | {file, line: .start_line}] + [{file: (.code_file | given)}]) as $code
  | ($code + (urls | map({url: .}))) as $places
  | del(.impact, .technical_analysis, .content, .poc_description, .poc_script_code, .remediation_steps, .code_locations, .endpoint, .method, .target, .cvss, .cvss_breakdown, .cve, .id)
    + {
      description: [.description // .content, .impact, .technical_analysis],
      steps: [.steps, .poc_description, .poc_script_code],
      score: (.cvss // .score),
      metadata: (((.metadata | objects) // {}) + {tool: "Strix", id, target, endpoint, method, cve, remediation: .remediation_steps})
    }
    + ($places[0] // {})
    + (if $places[1] then {locations: $places} else {} end)
end
