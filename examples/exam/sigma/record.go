package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bradleyjkemp/sigma-go"
)

type event struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Actor  string `json:"actor"`
	Raw    any    `json:"raw"`
}

// record is an event's raw record under Sigma's field names. A field inside a list has several values.
type record struct {
	product string
	fields  map[string][]any
}

// windowsParts hold the fields that Sigma names with no prefix, in evtx_dump's and Winlogbeat's records.
var windowsParts = []string{"Event.EventData.", "Event.System.", "EventData.", "System.", "winlog.event_data.", "winlog.user_data."}

var windowsNames = map[string]string{
	"Provider.#attributes.Name": "Provider_Name", "Provider.@Name": "Provider_Name", "winlog.provider_name": "Provider_Name", "SourceName": "Provider_Name",
	"EventID.#text": "EventID", "winlog.event_id": "EventID", "winlog.channel": "Channel", "winlog.computer_name": "Computer",
	"NewProcessName": "Image", "ParentProcessName": "ParentImage",
}

func recordOf(e event) record {
	r := record{e.Source, map[string][]any{}}
	r.add("", e.Raw)
	return r
}

func (r record) add(path string, value any) {
	switch v := value.(type) {
	case nil:
	case []any:
		for _, item := range v {
			r.add(path, item)
		}
	case map[string]any:
		if name, named := v["@Name"].(string); named && strings.HasSuffix(path, "EventData.Data") {
			r.add(name, v["#text"])
			return
		}
		for key, item := range v {
			r.add(strings.TrimPrefix(path+"."+key, "."), item)
		}
	default:
		if r.product == "windows" {
			for _, part := range windowsParts {
				path = strings.TrimPrefix(path, part)
			}
			if strings.HasPrefix(path, "Event.UserData.") {
				path = path[strings.LastIndex(path, ".")+1:]
			}
			if name, renamed := windowsNames[path]; renamed {
				r.fields[name] = append(r.fields[name], fmt.Sprint(v))
			}
		}
		r.fields[path] = append(r.fields[path], fmt.Sprint(v))
	}
}

func (r record) text(field string) string {
	if values := r.fields[field]; len(values) > 0 {
		return strings.ToLower(fmt.Sprint(values[0]))
	}
	return ""
}

// sysmonEvents are the ids of Sysmon's events in each of Sigma's categories.
var sysmonEvents = map[string][]string{
	"process_creation": {"1"}, "file_change": {"2"}, "network_connection": {"3"}, "sysmon_status": {"4", "16"}, "process_termination": {"5"},
	"driver_load": {"6"}, "image_load": {"7"}, "create_remote_thread": {"8"}, "raw_access_thread": {"9"}, "process_access": {"10"}, "file_event": {"11"},
	"registry_event": {"12", "13", "14"}, "registry_add": {"12"}, "registry_delete": {"12"}, "registry_set": {"13"}, "registry_rename": {"14"},
	"create_stream_hash": {"15"}, "pipe_created": {"17", "18"}, "wmi_event": {"19", "20", "21"}, "dns_query": {"22"}, "file_delete": {"23", "26"},
}

// from reports whether a record may be of a rule's log source. Where that is not known, the rule is tried.
func (r record) from(source sigma.Logsource) bool {
	if source.Product != "" && source.Product != r.product && slices.Contains([]string{"aws", "okta", "windows"}, r.product) {
		return false
	}
	ids, known := sysmonEvents[source.Category]
	if r.product != "windows" || !known {
		return true
	}
	id := r.text("EventID")
	return slices.Contains(ids, id) && strings.Contains(r.text("Provider_Name")+r.text("Channel"), "sysmon") || source.Category == "process_creation" && id == "4688"
}
