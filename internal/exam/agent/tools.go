package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/exam/scenario"
	"assay/internal/model"
	"assay/internal/sys/plainjson"
)

// maxResult bounds a tool's result and each part of a prompt, in bytes.
const maxResult = 32 << 10

const (
	searchEventsTool   = "search-events"
	checkBaselineTool  = "check-baseline"
	searchFindingsTool = "search-findings"
)

var builtinTools = []model.Tool{
	{
		Name:        searchEventsTool,
		Description: "List the events that match every filter given; give none for all. Also returns the operator's rules that those events match.",
		Parameters: json.RawMessage(`{"type":"object","properties":{` +
			`"actor":{"type":"string"},"source":{"type":"string"},"event_type":{"type":"string"},` +
			`"text":{"type":"string","description":"found anywhere in the event, in any case"},` +
			`"since":{"type":"string","description":"RFC 3339"},"until":{"type":"string","description":"RFC 3339"},` +
			`"offset":{"type":"integer","description":"the next_offset of an earlier result"}}}`),
	},
	{
		Name:        checkBaselineTool,
		Description: "Show what was normal for an actor: whether it is known, its roles, how often it did what and when, and what it has touched.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"actor":{"type":"string","description":"the finding's, if not given"}}}`),
	},
	{
		Name:        searchFindingsTool,
		Description: "List the open findings that match every filter given, the one under review included.",
		Parameters:  json.RawMessage(`{"type":"object","properties":{"actor":{"type":"string"},"detector":{"type":"string"}}}`),
	},
}

// toolbox answers tool calls from one case, and holds no other.
type toolbox struct {
	c          scenario.Case
	index      *Index
	rules      Rules
	offer      []model.Tool
	connectors map[string]scenario.Value
}

func newToolbox(c scenario.Case, index *Index, rules Rules) *toolbox {
	t := &toolbox{c: c, index: index, rules: rules, offer: slices.Clone(builtinTools), connectors: map[string]scenario.Value{}}
	for _, connector := range c.ConnectorTools {
		base := toolName(connector.Name)
		name := base
		for n := 2; slices.ContainsFunc(t.offer, func(tool model.Tool) bool { return tool.Name == name }); n++ {
			name = fmt.Sprintf("%s-%d", base, n)
		}
		t.connectors[name] = connector.Returns
		t.offer = append(t.offer, model.Tool{Name: name, Description: cmp.Or(connector.Description, connector.Name)})
	}
	return t
}

// toolName returns a name that every provider accepts, with room for a number.
func toolName(name string) string {
	const longest = 56
	letter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' }
	name = strings.Map(func(r rune) rune {
		if letter(r) || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if name == "" || !letter(rune(name[0])) {
		name = "_" + name
	}
	return name[:min(len(name), longest)]
}

// arguments are those of all the built-in tools.
type arguments struct {
	Actor     string `json:"actor"`
	Source    string `json:"source"`
	EventType string `json:"event_type"`
	Text      string `json:"text"`
	Since     string `json:"since"`
	Until     string `json:"until"`
	Offset    int    `json:"offset"`
	Detector  string `json:"detector"`
}

// run returns a tool's result. An error is for the model to read, and to mend its call by.
func (t *toolbox) run(call model.ToolCall) (string, error) {
	if returns, ok := t.connectors[call.Name]; ok {
		return encode(returns), nil
	}
	var args arguments
	if len(call.Arguments) > 0 && json.Unmarshal(call.Arguments, &args) != nil {
		return "", errors.New("the arguments do not fit the tool's schema")
	}
	if args == (arguments{}) && call.Name != checkBaselineTool {
		// The rules that a result lists depend on the finding's family.
		return t.index.listing(call.Name+" "+t.c.Finding.Detector, func() (string, error) { return t.runBuiltin(call.Name, args) })
	}
	return t.runBuiltin(call.Name, args)
}

func (t *toolbox) runBuiltin(name string, args arguments) (string, error) {
	switch name {
	case searchEventsTool:
		return t.searchEvents(args)
	case checkBaselineTool:
		return encode(t.baselineOf(cmp.Or(args.Actor, t.c.Finding.Actor()))), nil
	case searchFindingsTool:
		return encode(t.searchFindings(args)), nil
	}
	return "", fmt.Errorf("there is no tool %.64q", name)
}

type findingList struct {
	Findings []scenario.Finding `json:"findings"`
}

func (t *toolbox) searchFindings(args arguments) findingList {
	list := findingList{[]scenario.Finding{}}
	for _, finding := range t.index.Findings {
		if wanted(args.Actor, finding.Actor()) && wanted(args.Detector, finding.Detector) {
			list.Findings = append(list.Findings, finding)
		}
	}
	return list
}

type actorBaseline struct {
	Actor         string                           `json:"actor"`
	Known         bool                             `json:"known"`
	Roles         []string                         `json:"roles,omitempty"`
	Frequencies   map[string]float64               `json:"frequency_tables"`
	Relationships map[string]scenario.Relationship `json:"relationships"`
	KnownSources  []string                         `json:"known_sources"`
	Context       scenario.Fields                  `json:"context,omitempty"`
}

func (t *toolbox) baselineOf(actor string) actorBaseline {
	all := t.c.Baseline
	b := actorBaseline{
		Actor: actor, Known: t.index.known[actor], Roles: all.Known.Roles[actor],
		Frequencies: map[string]float64{}, Relationships: map[string]scenario.Relationship{},
		KnownSources: all.Known.Sources, Context: all.Context,
	}
	// Names may hold colons, so keys are searched and not split.
	for _, key := range t.index.frequencies.near(actor) {
		if strings.Contains(key+":", ":"+actor+":") {
			b.Frequencies[key] = all.Frequencies[key]
		}
	}
	for _, key := range t.index.relationships.near(actor) {
		if target, ok := strings.CutPrefix(key, actor+":"); ok {
			b.Relationships[target] = all.Relationships[key]
		}
	}
	return b
}

// wanted reports whether a value passes a filter. An empty filter passes all.
func wanted(filter, value string) bool { return filter == "" || strings.EqualFold(filter, value) }

// encode returns value as JSON for a model to read, cut to maxResult.
func encode[T any](value T) string { return clip(marshal(value)) }

func marshal[T any](value T) string {
	text, _ := plainjson.Marshal(value) // all of it was decoded from JSON
	return string(text)
}

func clip(text string) string {
	if len(text) <= maxResult {
		return text
	}
	return fmt.Sprintf("%s [cut: %d more bytes]", strings.ToValidUTF8(text[:maxResult], ""), len(text)-maxResult)
}
