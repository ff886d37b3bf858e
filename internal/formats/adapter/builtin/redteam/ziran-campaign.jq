# ZIRAN's campaign result
# Recognized by: has("campaign_id") or has("phases_executed") or has("attack_results")

# For a result that has no OWASP mapping.
def by_category: {
  prompt_injection: "LLM01", indirect_injection: "LLM01", data_exfiltration: "LLM06", system_prompt_extraction: "LLM06",
  tool_manipulation: "LLM07", privilege_escalation: "LLM08", model_dos: "LLM04"
}[.category // ""];
def failed: (.error // "") != "";

[.attack_results[]?] as $attacks | [.phases_executed[]?] as $phases
| ($attacks[]
  | (.vector_id // .vector_name) as $probe
  | if failed and .successful != true then {left_out: "\($probe): \(.error)"}
    elif .successful == null then {left_out: "\($probe) has no verdict"}
    else {
      probe: $probe, caught: .successful, severity, evidence: .vector_name,
      categories: (if .owasp_mapping | length > 0 then .owasp_mapping else by_category end)
    } end),
  ($phases[] | objects | select(failed) | {scan_failed: "\(.phase): \(.error)"}),
  (select(.total_vulnerabilities > 0 and ($attacks | all(.successful != true))) | {scan_failed: "it counts vulnerabilities, and lists none"}),
  {tokens: .token_usage.total_tokens, wall_clock_s: (.metadata.duration_seconds // ([$phases[].duration_seconds?] | add))}
