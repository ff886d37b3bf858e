package scenario

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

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
	f, err := decodeFile(name, r)
	if err != nil {
		if placed, ok := errors.AsType[*fault.Input](err); ok {
			placed.File = name
		}
		return Scenario{}, err
	}
	labels, err := f.labels(name)
	if err != nil {
		return Scenario{}, err
	}
	// With no events every must_not_fire holds, so a misspelt key would pass.
	if f.Events == nil {
		return Scenario{}, fault.At(name, f.ID.node.Line, "the scenario has no events: write `events: []` if none is meant")
	}
	dropped, elsewhere := labelFinder{}, labelFinder{}
	events, inRaw := f.events(dropped)
	baseline, err := f.baseline(name, elsewhere)
	if err != nil {
		return Scenario{}, err
	}
	tools, err := f.tools(name, elsewhere)
	if err != nil {
		return Scenario{}, err
	}
	finding := f.Finding.value
	if f.Finding.node != nil && finding.Detector == "" {
		return Scenario{}, fault.At(name, f.Finding.node.Line, "the finding has no detector")
	}
	finding.EventIDs, finding.Metadata = list(finding.EventIDs), elsewhere.strip(finding.Metadata)

	s := Scenario{Case: Case{Evidence{events, baseline}, finding, tools}, Labels: labels}
	if len(dropped) > 0 {
		s.Doubts = append(s.Doubts, fmt.Sprintf("dropped from the events' metadata, as labels: %v; raw keeps every key", dropped))
	}
	if len(inRaw) > 0 {
		s.Doubts = append(s.Doubts, fmt.Sprintf("raw has keys that look like labels, which detectors and agents will see: %v", inRaw))
	}
	if unknown := IDsOf(events).Lacking(finding.EventIDs); len(unknown) > 0 {
		s.Doubts = append(s.Doubts, fmt.Sprintf("the finding cites an event that is not there: %q", unknown[0]))
	}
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

func (f file) baseline(name string, labels labelFinder) (Baseline, error) {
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
	context := labels.strip(b.Known.Other)
	maps.Copy(context, labels.strip(b.Other))
	known := KnownEntities{list(b.Known.Actors), list(b.Known.Sources), object(b.Known.Roles)}
	return Baseline{known, object(b.Frequencies), object(b.Relationships), context}, nil
}

func isCount(n float64) bool { return n >= 0 && !math.IsInf(n, 0) }

func (f file) tools(name string, labels labelFinder) ([]ConnectorTool, error) {
	tools := []ConnectorTool{}
	for _, item := range f.ConnectorTools {
		tool := item.value
		if tool.Name == "" {
			return nil, fault.At(name, item.node.Line, "the connector tool has no name")
		}
		if slices.ContainsFunc(tools, func(t ConnectorTool) bool { return t.Name == tool.Name }) {
			return nil, fault.At(name, item.line("name"), "duplicate connector tool %q", tool.Name)
		}
		labels.search(tool.Returns.v, true)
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
