# claude-code-security-review: its results, or its list of findings
# Recognized by: (if type == "array" then .[0] else .findings[0] end) as $first
#   | if $first then ($first | (keys | any(test("title|^(name|vulnerability|vulnerability.?name|finding|issue)$"; "i")) | not)
#   and has("description") and (has("exploit_scenario") or has("category") and has("file")))
#   else has("analysis_summary") or has("filtering_summary") or has("pr_number") and has("error") end

((if type == "array" then . elif has("error") then .findings // [] else .findings end)[]
  # It gives no title, so the category and the place make one.
  | (.category // "" | gsub("[_-]"; " ") | select(. != "") // null) as $kind
  | {
    title: (.title // (select($kind) | $kind + (if .file then " in \(.file)" else "" end)) // .description[:120]),
    description,
    steps: .exploit_scenario,
    severity,
    cwe,
    file,
    line,
    metadata: {tool: "claude-code-security-review", category, confidence, remediation: .recommendation}
  }),

(objects
  | if .error then {scan_failed: .error}
    elif .analysis_summary.review_completed == false then {scan_failed: "the review was not completed"}
    elif .analysis_summary.files_reviewed == 0 then {scanned_nothing: "it reviewed no file"}
    else empty end)
