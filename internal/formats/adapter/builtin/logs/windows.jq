# Windows events as JSON: from evtx_dump or another XML converter, Winlogbeat, NXLog, EvtxECmd or Get-WinEvent
# Recognized by: first(.. | objects | select(keys != ["Events"] and keys != ["Event"]))
#   | (.Event // . | has("System") or has("EventID")) or has("winlog") or has("ProviderName") and has("Id") or has("EventId") and has("Channel")

# Converters spell an XML element's attributes and text in several ways.
def attribute($element; $name):
  (.[$element] | objects | .["#attributes"][$name] // .["@" + $name] // .[$name]) // .[$element + "_attributes"][$name] // (.[$element] | scalars);
def text: if type == "object" then .["#text"] // .Value else . end;
def named:
  if (.Data | type) == "array" or (.Data | type) == "object" and .Data["@Name"] != null
  then [[.Data] | flatten[] | objects | {key: (.["@Name"] // .Name // ""), value: text}] | from_entries
  else . end;

def parts:
  if has("Event") or has("System") then .Event // . | {
    id: (.System.EventID | text), time: (.System | attribute("TimeCreated"; "SystemTime")), provider: (.System | attribute("Provider"; "Name")),
    host: .System.Computer, user: (.System | attribute("Security"; "UserID")), data: ((.EventData | objects | named) // first(.UserData[]? | objects) // {})}
  elif has("winlog") then {
    id: (.winlog.event_id // .event.code), time: .["@timestamp"], provider: .winlog.provider_name,
    host: .winlog.computer_name, user: .winlog.user.name, data: (.winlog.event_data // .winlog.user_data // {})}
  else {
    id: (.EventID // .EventId // .Id), time: (.["@timestamp"] // .TimeCreated // .UtcTime // .EventTime // .TimeGenerated), provider: (.SourceName // .ProviderName // .Provider // .Channel),
    host: (.Hostname // .Computer // .MachineName), user: (.AccountName // .UserName // (.UserId | text)), data: ((.EventData | objects) // .)}
  end;

def sysmon: {
  "1": "ProcessCreate", "2": "FileCreateTime", "3": "NetworkConnect", "5": "ProcessTerminate", "6": "DriverLoad", "7": "ImageLoad",
  "8": "CreateRemoteThread", "9": "RawAccessRead", "10": "ProcessAccess", "11": "FileCreate", "12": "RegistryCreateOrDelete", "13": "RegistrySetValue",
  "14": "RegistryRename", "15": "FileCreateStreamHash", "16": "ConfigChange", "17": "PipeCreate", "18": "PipeConnect", "22": "DnsQuery", "23": "FileDelete"};
def security: {
  "1102": "AuditLogCleared", "4624": "Logon", "4625": "LogonFailed", "4634": "Logoff", "4688": "ProcessCreate", "4698": "ScheduledTaskCreate",
  "4720": "UserCreate", "4724": "PasswordReset", "4726": "UserDelete", "4728": "GroupMemberAdd", "4732": "GroupMemberAdd", "4740": "AccountLockout",
  "4756": "GroupMemberAdd"};

def present: select(. != null and . != "" and . != "-") | scalars | tostring;
def instant: if type == "string" and startswith("/Date(") then capture("(?<ms>[0-9]+)").ms | tonumber else . end;

# A whole XML file has the root Events.
def records: if type == "array" then .[] | records elif keys == ["Events"] or (.Event | type) == "array" then .[] | records else . end;

records
| . as $raw
| parts
| if .id == null then error("a record has no EventID, so it is not a Windows event") else .id |= tostring end
| ((.provider // "" | if test("Sysmon") then sysmon elif test("Security|Eventlog") then security else {} end)[.id] // "Event \(.id)") as $act
| {
  timestamp: (.time | instant),
  source: "windows",
  event_type: $act,
  # The subject of a logon is the machine.
  actor: (first(((select($act | startswith("Logo")) | .data.TargetUserName), (.data | .User, .SourceUser, .SubjectUserName, .TargetUserName), .user, .host) | present) // ""),
  action: $act,
  target: (first(((select($act | startswith("Logo") | not) | .data | .TargetFilename, .TargetObject, .TargetImage, .ImageLoaded, .PipeName, .QueryName, .DestinationIp,
    .NewProcessName, .Image, .TaskName, .ObjectName, .ServiceName, .TargetUserName), .host) | present) // ""),
  raw: $raw
}
