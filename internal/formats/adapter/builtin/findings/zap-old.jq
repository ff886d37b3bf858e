# ZAP's old JSON, with its alerts under "vulnerabilities" or in the layout of its XML
# Recognized by: has("OWASPZAPReport") or (.vulnerabilities[0] | has("pluginId") or has("pluginid") or has("alert") and (has("risk") or has("cweid")))

def each: if type == "array" then .[] else objects end;
def text: (strings | gsub("</p>\\s*<p>"; "\n") | gsub("</?p>"; "")) // null;

(if has("OWASPZAPReport") then .OWASPZAPReport.site | each | .alerts | each | .alertitem // . | each else .vulnerabilities[] end)
| [.instances | each | .instance // . | each | .uri // .url] as $urls
| (.url // .uri) as $url
| {
  title: (.name // .alert),
  description: [(.description // .desc | text), (.other // .otherinfo | text)],
  steps: ((select($url | strings) | [([.method, $url | values] | join(" ")), (.param | select(length > 0) | "parameter \(.)"), (.attack | select(length > 0) | "attack \(.)")] | join(", ")) // null),
  severity: ({"0": "info", "1": "low", "2": "medium", "3": "high"}[.riskcode | tostring] // (.risk // .riskdesc // "" | split(" ")[0] | if . == "Informational" then "info" end)),
  cwe: (.cweid // .cweId),
  url: $url,
  urls: (if $urls == [] then null else $urls end),
  evidence,
  metadata: {tool: "ZAP", rule: (.alertRef // .pluginId // .pluginid), confidence: (.confidence // .reliability), remediation: (.solution | text), references: (.reference | text)}
}
