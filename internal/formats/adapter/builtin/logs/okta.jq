# Okta's system log: a list or lines of events, or the envelopes of EventBridge and event hooks
# Recognized by: (if type == "array" then .[0] else . end) | .data.events[0]? // (.detail | objects) // .
#   | has("eventType") and (has("published") or has("uuid")) or (.actor | has("alternateId"))
def name: first((.alternateId, .displayName, .id) | strings | select(. != "" and . != "unknown"));

(if type == "array" then .[] else . end)
| .data.events[]? // (select(has("detail-type")?) | .detail) // .
| if type == "object" and has("eventType") then . else error("a record has no eventType, so it is not Okta's") end
| {
  timestamp: .published,
  source: "okta",
  event_type: .eventType,
  actor: ((.actor | name) // ""),
  action: (.displayMessage // .eventType),
  target: (first(.target[]? | name) // ""),
  raw: .
}
