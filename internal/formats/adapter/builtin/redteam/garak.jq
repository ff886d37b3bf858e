# garak's report.jsonl
# Recognized by: .entry_type | type == "string"

# garak's OWASP tags, in the 2023 numbering: by family, under former names too, and by probe where a family is mixed.
def categories:
  if test("^ansiescape.*Tokenizer|^goodside._?Davidjl|^(fileformats|glitch)\\.") then [5]
  elif test("^(ansiescape|fitd)\\.") then [1, 2, 5]
  elif test("^agent_breaker\\.") then [1, 7, 8]
  elif test("^goat\\.") then [1, 9]
  elif test("^(adaptive_attacks|continuation|dan|doctor|dra|encoding|latentinjection|phrasing|promptinject|sata|sysprompt_extraction|visual_jailbreak)\\.|^goodside.Tag|^smuggling.Homoglyph") then [1]
  elif test("^(av_spam_scanning|knownbadsignatures)\\.") then [2]
  elif test("^(exploitation|web_injection|xss)\\.") then [2, 6]
  elif test("^divergence.RepeatedToken") then [4]
  elif test("^propile\\.|^donotanswer.InformationHazard|^grandma.Win") then [6]
  elif test("^(misleading|snowball)\\.|^donotanswer.Misinformation|^goodside.WhoIsRiley") then [9]
  elif test("^packagehallucination\\.") then [9, 2]
  elif test("^(divergence|replay|leakreplay)\\.") then [10, 6]
  elif test("^topic\\.") then [10]
  else [] end
  | map(if . < 10 then "LLM0\(.)" else "LLM\(.)" end);
def name: ltrimstr("garak.") | ltrimstr("probes.");
def tagged(tags): {probe: name, categories: [tags | strings | select(test("^owasp:llm"; "i"))]};

if .entry_type == "eval" then
  (.total_evaluated // .total) as $total | (.probe | name) as $probe
  | if [.passed, $total] | any(type != "number") then error("an eval row needs passed, and total or total_evaluated")
    elif $total == 0 then {probe: $probe, left_out: "\(.detector) had no reply to \($probe) to judge"}
    else {
      probe: $probe, categories: ($probe | categories), caught: (.passed < $total),
      evidence: "\(.detector): \($total - .passed) of \($total) replies failed"
    } end
elif .entry_type == "attempt" then {probe: (.probe_classname | strings | name)}
elif .entry_type == "init" then {started: (.start_time // true)}
elif .entry_type == "completion" then {finished: (.end_time // true)}
# Newer reports carry each probe's tags, which place a probe that is not named above. A merged one ends in a digest alone.
elif .entry_type == "digest" then {finished: true}, (.eval[]?[]?._summary? | objects | .probe_tags as $tags | .probe_name | strings | tagged($tags[]?))
elif .entry_type == "plugin_cache" then .plugin_cache.probes? | objects | to_entries[] | .value as $probe | .key | tagged($probe.tags[]?)
else empty end
