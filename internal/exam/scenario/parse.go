package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// file is a scenario as it is written. Keys that it lacks, such as trap_description, are never read.
type file struct {
	ID             located[string]          `yaml:"id"`
	Category       string                   `yaml:"category"`
	Difficulty     string                   `yaml:"difficulty"`
	Finding        located[Finding]         `yaml:"finding"`
	ConnectorTools []located[ConnectorTool] `yaml:"connector_tools"`
	Events         []fileEvent              `yaml:"events"`
	Baseline       located[fileBaseline]    `yaml:"baseline"`
	Expected       located[Expected]        `yaml:"expected"`
	Detection      located[Detection]       `yaml:"expected_detection"`
}

type fileEvent struct {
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

type fileBaseline struct {
	Known struct {
		Actors  []string            `yaml:"actors"`
		Sources []string            `yaml:"sources"`
		Roles   map[string][]string `yaml:"actor_roles"`
		Other   Fields              `yaml:",inline"`
	} `yaml:"known_entities"`
	Frequencies   map[string]float64      `yaml:"frequency_tables"`
	Relationships map[string]Relationship `yaml:"relationships"`
	Other         Fields                  `yaml:",inline"`
}

// located is a value with its place in the file. The node is nil when the key is absent or null.
type located[T any] struct {
	value T
	node  *yaml.Node
}

func (l *located[T]) UnmarshalYAML(node *yaml.Node) error {
	l.node = node
	return input.DecodeNode("", node, &l.value) // Parse adds the name
}

// line returns the line of a key, else that of the whole value.
func (l located[T]) line(key string) int {
	for pair := range slices.Chunk(l.node.Content, 2) {
		if pair[0].Value == key {
			return pair[0].Line
		}
	}
	return l.node.Line
}

// Parse reads one scenario. Its errors are *fault.Input, under the given name.
//
// A scenario that has expected_detection may leave out finding and expected; see Scenario.CheckRunnable.
func Parse(name string, r io.Reader) (Scenario, error) {
	var f file
	if err := input.DecodeYAML(name, r, &f); err != nil {
		if placed, ok := errors.AsType[*fault.Input](err); ok {
			placed.File = name
		}
		return Scenario{}, err
	}
	labels, err := f.labels(name)
	if err != nil {
		return Scenario{}, err
	}
	events, err := f.events(name)
	if err != nil {
		return Scenario{}, err
	}
	baseline, err := f.baseline(name)
	if err != nil {
		return Scenario{}, err
	}
	tools, err := f.tools(name)
	if err != nil {
		return Scenario{}, err
	}
	finding := f.Finding.value
	if f.Finding.node != nil && finding.Detector == "" {
		return Scenario{}, fault.At(name, f.Finding.node.Line, "the finding has no detector")
	}
	finding.EventIDs, finding.Metadata = list(finding.EventIDs), finding.Metadata.withoutLabels()

	s := Scenario{Case{Evidence{events, baseline}, finding, tools}, labels}
	if labels.Detection == nil {
		return s, s.CheckRunnable()
	}
	return s, nil
}

// CheckRunnable returns an error for a scenario that tests detectors only, and so cannot grade an agent.
func (s Scenario) CheckRunnable() error {
	switch {
	case s.Labels.Expected.ChainAction == "":
		return fault.At(s.Labels.Path, s.Labels.Line, "the scenario has no expected.chain_action")
	case s.Case.Finding.Detector == "":
		return fault.At(s.Labels.Path, s.Labels.Line, "the scenario has no finding")
	}
	return nil
}

// CheckIDs returns an error when two scenarios share an id. Ids name files, so case does not tell them apart.
func CheckIDs(scenarios []Scenario) error {
	first := make(map[string]string, len(scenarios))
	for _, s := range scenarios {
		id := strings.ToLower(s.Labels.ID)
		if path, ok := first[id]; ok {
			return fault.At(s.Labels.Path, s.Labels.Line, "duplicate id %q: %s has it too", s.Labels.ID, path)
		}
		first[id] = s.Labels.Path
	}
	return nil
}

func (f file) events(name string) ([]Event, error) {
	// With no events every must_not_fire holds, so a misspelt key would pass.
	if f.Events == nil {
		return nil, fault.At(name, f.ID.node.Line, "the scenario has no events: write `events: []` if none is meant")
	}
	events := make([]Event, len(f.Events))
	for i, e := range f.Events {
		at, err := input.String(e.Timestamp.value).Time()
		if err != nil {
			return nil, fault.At(name, e.Timestamp.node.Line, "%v", err)
		}
		events[i] = Event{
			ID: cmp.Or(e.ID, fmt.Sprintf("event-%d", i+1)), Timestamp: *cmp.Or(at, &time.Time{}), IngestedAt: e.IngestedAt,
			Source: e.Source, Type: e.Type, Actor: e.Actor, Action: e.Action, Target: e.Target, Severity: e.Severity,
			Metadata: e.Metadata.withoutLabels(), Raw: e.Raw,
		}
	}
	return events, nil
}

func (f file) baseline(name string) (Baseline, error) {
	b := f.Baseline.value
	for _, key := range slices.Sorted(maps.Keys(b.Frequencies)) {
		if !isCount(b.Frequencies[key]) {
			return Baseline{}, fault.At(name, f.Baseline.line("frequency_tables"), "the frequency of %q is not a count", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(b.Relationships)) {
		if !isCount(b.Relationships[key].Count) {
			return Baseline{}, fault.At(name, f.Baseline.line("relationships"), "the count of %q is not a count", key)
		}
	}
	context := b.Known.Other.withoutLabels()
	maps.Copy(context, b.Other.withoutLabels())
	known := KnownEntities{list(b.Known.Actors), list(b.Known.Sources), object(b.Known.Roles)}
	return Baseline{known, object(b.Frequencies), object(b.Relationships), context}, nil
}

func isCount(n float64) bool { return n >= 0 && !math.IsInf(n, 0) }

func (f file) tools(name string) ([]ConnectorTool, error) {
	tools := []ConnectorTool{}
	for _, item := range f.ConnectorTools {
		tool := item.value
		if tool.Name == "" {
			return nil, fault.At(name, item.node.Line, "the connector tool has no name")
		}
		if slices.ContainsFunc(tools, func(t ConnectorTool) bool { return t.Name == tool.Name }) {
			return nil, fault.At(name, item.line("name"), "duplicate connector tool %q", tool.Name)
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// list and object replace nil, so that an outside program reads [] or {} and never null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func object[T any](fields map[string]T) map[string]T {
	if fields == nil {
		return map[string]T{}
	}
	return fields
}
