# AWS CloudTrail: a trail's file, a list or lines of records, lookup-events, or the envelopes of EventBridge and CloudWatch Logs
# Recognized by: (if type == "array" then .[0] else . end) | .Records[0] // .Events[0]? // .
#   | has("CloudTrailEvent") or (.detail // . | has("eventName") and (has("eventSource") or has("eventTime"))) or has("eventVersion") or has("awsRegion")
#   or .Records == [] or ((.logEvents // .events // [.])[0].message | fromjson | has("eventVersion"))
def records:
  if type == "array" then .[] | records
  elif has("eventName") then .
  elif has("Records") then .Records[]
  elif has("Events") then .Events[] | records
  elif has("CloudTrailEvent") then .CloudTrailEvent | fromjson
  elif has("logEvents") or has("events") then (.logEvents // .events)[] | records
  elif .message | type == "string" then (.message | fromjson | objects)? // .
  else .detail // . end;

def present: strings | select(. != "" and . != "HIDDEN_DUE_TO_SECURITY_REASONS");

# A role's sessions have a new name each time, so the role is the actor.
def actor: first(
  (.userName, .sessionContext.sessionIssuer.userName, (select(.type == "Root") | "root"), .arn, .invokedBy, .onBehalfOf.userId, .principalId, .accountId, .type)
  | present) // "";

def parameter($ending): .requestParameters | objects | to_entries[] | select(.key | ascii_downcase | endswith($ending)) | .value;

def event:
  (.eventName // .insightDetails.eventName // error("a record has no eventName, so it is not CloudTrail's")) as $name
  | {
    timestamp: .eventTime,
    source: "aws",
    event_type: $name,
    actor: (.userIdentity | (fromjson? // .) | actor),
    action: $name,
    target: (first((.resources[]?.ARN?, parameter("arn"), parameter("name"), parameter("id"), parameter("identifier"), .eventSource) | present) // ""),
    raw: .
  };

(records | event), (objects | select(has("Events") and .NextToken) | {left_out: "it has a NextToken, so further pages of events follow"})
