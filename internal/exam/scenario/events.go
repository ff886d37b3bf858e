package scenario

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// MaxSize bounds a scenario that ends in a line per event, as imported ones do. Any other is bound by input.MaxYAML.
const MaxSize = 256 << 20

// EventKeys are all the keys of an event.
var EventKeys = []string{"id", "timestamp", "ingested_at", "source", "event_type", "actor", "action", "target", "severity", "metadata", "raw"}

type fileEvent struct{ Event }

// UnmarshalYAML refuses a key that nothing reads: a log's own record would otherwise pass as an empty event.
func (e *fileEvent) UnmarshalYAML(node *yaml.Node) error {
	var written struct {
		ID         string          `yaml:"id"`
		Timestamp  located[string] `yaml:"timestamp"`
		IngestedAt string          `yaml:"ingested_at"`
		Source     string          `yaml:"source"`
		Type       string          `yaml:"event_type"`
		Actor      string          `yaml:"actor"`
		Action     string          `yaml:"action"`
		Target     string          `yaml:"target"`
		Severity   string          `yaml:"severity"`
		Metadata   Fields          `yaml:"metadata"`
		Raw        Value           `yaml:"raw"`
	}
	if key := unknownKey(node, func(key string) bool { return input.HasKey(EventKeys, key) }); key != nil {
		return fault.At("", key.Line, "nothing reads the key %q of an event: want one of %s. A log's own record goes under raw, where `assay exam import` puts it",
			key.Value, strings.Join(EventKeys, ", "))
	}
	if err := input.DecodeNode("", node, &written); err != nil {
		return err
	}
	at, err := input.String(written.Timestamp.value).Time()
	if err != nil {
		return fault.At("", written.Timestamp.node.Line, "%v", err)
	}
	e.Event = Event{
		ID: written.ID, Timestamp: *cmp.Or(at, &time.Time{}), IngestedAt: written.IngestedAt, Source: written.Source, Type: written.Type,
		Actor: written.Actor, Action: written.Action, Target: written.Target, Severity: written.Severity, Metadata: written.Metadata, Raw: written.Raw,
	}
	return nil
}

// events drops label keys from the metadata, and returns those that it left in the raw records.
func (f file) events(dropped labelFinder) (events []Event, inRaw labelFinder) {
	events, inRaw = make([]Event, len(f.Events)), labelFinder{}
	for i, e := range f.Events {
		e.ID, e.Metadata = cmp.Or(e.ID, fmt.Sprintf("event-%d", i+1)), dropped.strip(e.Metadata)
		inRaw.search(e.Raw.v, false)
		events[i] = e.Event
	}
	return events, inRaw
}

// eventLines is how the end of a file starts when each event there is a line.
const (
	eventsKey  = "\nevents:\n"
	eventLines = eventsKey + "- {"
)

// decodeFile parses a large file's events line by line, since a YAML tree takes fifty times the memory of its text.
func decodeFile(name string, r io.Reader) (f file, err error) {
	text, err := input.ReadAll(name, r, MaxSize)
	if err != nil {
		return f, err
	}
	at := bytes.Index(text, []byte(eventLines))
	if at < 0 || len(text) <= input.MaxYAML {
		err = input.DecodeYAML(name, bytes.NewReader(text), &f)
		return f, err
	}
	at += len(eventsKey)
	head, rest := text[:at], text[at:]
	var events []fileEvent
	var others []byte // keys that follow the events
	number := bytes.Count(head, []byte("\n"))
	for line := range bytes.Lines(rest) {
		number++
		if !bytes.HasPrefix(line, []byte("- ")) || len(others) > 0 {
			others = append(others, line...)
			continue
		}
		var e fileEvent
		if err := input.DecodeYAML(name, bytes.NewReader(line[2:]), &e); err != nil {
			if placed, ok := errors.AsType[*fault.Input](err); ok {
				placed.Line = number
			}
			return f, err
		}
		events = append(events, e)
	}
	blanks := bytes.Repeat([]byte("\n"), len(events)) // so that the other keys keep their line numbers
	err = input.DecodeYAML(name, bytes.NewReader(slices.Concat(head, blanks, others)), &f)
	f.Events = append(events, f.Events...)
	return f, err
}
