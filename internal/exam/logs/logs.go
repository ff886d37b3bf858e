// Package logs makes scenarios and baselines of raw logs, which adapters read.
package logs

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"assay/internal/exam/scenario"
	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
)

//go:embed raw.jq
var keepRaw string

// Reader reads logs.
type Reader struct {
	adapter *adapter.Adapter // nil to recognise each log
	warn    func(format string, args ...any)
}

// NewReader returns a reader with the adapter that a user named, if any.
func NewReader(fileOrName string, warn func(format string, args ...any)) (Reader, error) {
	if fileOrName == "" {
		return Reader{warn: warn}, nil
	}
	a, err := adapter.Load(adapter.Logs, fileOrName, ".")
	if err == nil && a.Kind == "" {
		a, err = adapter.New(a.Name, `def events: (`+a.Text+"\n) | if type == \"array\" then .[] else . end;\n"+keepRaw)
	}
	return Reader{a, warn}, err
}

// Read visits every event of a log, and names its format. A record that cannot be read is an error, as is a log with none.
func (r Reader) Read(ctx context.Context, path string, visit func(scenario.Event)) (format string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.Path(path, err)
	}
	defer file.Close()
	text, a := input.Open(file), r.adapter
	if a == nil {
		if a, err = recognize(path, text); err != nil {
			return "", err
		}
	}
	var count, timeless int
	notify := func(notice adapter.Notice) {
		if notice.Kind == adapter.LeftOut && notice.Reason == "" {
			r.warn("%s: adapter %s makes no event of %s", path, a.Name, markup.Plural(notice.Count, "record"))
		} else {
			r.warn("%s: %v", path, notice)
		}
	}
	for record, err := range a.Records(ctx, path, text, notify) {
		if err != nil {
			return "", err
		}
		event, err := eventOf(record)
		if err != nil {
			return "", err
		}
		count++
		if event.Timestamp.IsZero() {
			timeless++
		}
		visit(event)
	}
	if count == 0 {
		return "", fault.At(path, 0, "adapter %s finds no event in it", a.Name)
	}
	if timeless > 0 {
		r.warn("%s: %d of %d events have no time", path, timeless, count)
	}
	return a.Name, nil
}

func recognize(path string, text *input.Text) (*adapter.Adapter, error) {
	head, err := text.Head(input.HeadSize)
	if err != nil {
		return nil, fault.Path(path, err)
	}
	if a := adapter.Recognize(adapter.Logs, head); a != nil {
		return a, nil
	}
	return nil, fault.At(path, 0, "no event of CloudTrail, Okta or Windows as JSON starts this file. For another log give --adapter FILE, "+
		"a jq program such as {timestamp: .time, source: \"app\", event_type: .kind, actor: .user, action: .verb, target: .object}")
}

func eventOf(record *input.Record) (scenario.Event, error) {
	if i := slices.IndexFunc(record.Fields, func(f input.Field) bool { return !input.HasKey(scenario.EventKeys, f.Key) }); i >= 0 {
		record.Fail("nothing reads the key %q of an event: want one of %s", record.Fields[i].Key, strings.Join(scenario.EventKeys, ", "))
	}
	e := scenario.Event{
		ID: record.Text("id"), IngestedAt: record.Text("ingested_at"), Source: record.Text("source"), Type: record.Text("event_type"),
		Actor: record.Text("actor"), Action: record.Text("action"), Target: record.Text("target"), Severity: record.Text("severity"),
	}
	if at := record.Time("timestamp"); at != nil {
		e.Timestamp = at.UTC()
	}
	if metadata := record.Value("metadata"); metadata != "" && json.Unmarshal([]byte(metadata), &e.Metadata) != nil {
		record.Fail("metadata must be an object")
	}
	if raw := record.Value("raw"); raw == "" || json.Unmarshal([]byte(raw), &e.Raw) != nil {
		record.Fail("the event has no record as raw")
	}
	if e.Type == "" && e.Action == "" && e.Actor == "" && e.Target == "" && e.Timestamp.IsZero() {
		record.Fail("the event has no timestamp, event_type, actor, action or target; where a key holds the records, start the adapter as in .records[] | {...}")
	}
	return e, record.Err()
}
