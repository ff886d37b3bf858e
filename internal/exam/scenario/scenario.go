// Package scenario reads the exam's scenario files and pins a corpus of them.
//
// A scenario falls into three parts, by who may see them. Detectors get Evidence. The agent gets a Case.
// Only the grader gets Labels, and neither of the other two has a field that could hold them.
// Each part survives a trip through encoding/json unchanged, and always encodes to the same bytes.
package scenario

import (
	"slices"
	"time"

	"assay/schema"
)

// Scenario is one file of a corpus.
type Scenario struct {
	Case   Case
	Labels Labels
	Doubts []string `json:",omitempty"` // what its author should be warned of
}

// Evidence is all that a detector sees.
type Evidence struct {
	Events   []Event  `json:"events"` // in the file's order, which need not be the order in time
	Baseline Baseline `json:"baseline"`
}

// Case is all that an agent sees.
type Case struct {
	Evidence
	Finding        Finding         `json:"finding"`
	ConnectorTools []ConnectorTool `json:"connector_tools"`
}

// Event is one log record. It often stands for a batch, whose size is in its metadata.
type Event struct {
	ID         string    `json:"id"`
	Timestamp  time.Time `json:"timestamp,omitzero"` // UTC; zero when the file gives none
	IngestedAt string    `json:"ingested_at,omitempty"`
	Source     string    `json:"source"`
	Type       string    `json:"event_type"`
	Actor      string    `json:"actor"`
	Action     string    `json:"action"`
	Target     string    `json:"target"`
	Severity   string    `json:"severity"`
	Metadata   Fields    `json:"metadata"`
	Raw        Value     `json:"raw,omitzero"`
}

// EventIDs is the set of a scenario's ids.
type EventIDs map[string]bool

// IDsOf returns the ids of events.
func IDsOf(events []Event) EventIDs {
	ids := make(EventIDs, len(events))
	for _, e := range events {
		ids[e.ID] = true
	}
	return ids
}

// Lacking returns those of the cited ids that no event has.
func (ids EventIDs) Lacking(cited []string) []string {
	return slices.DeleteFunc(slices.Clone(cited), func(id string) bool { return ids[id] })
}

// Baseline is what was normal before the events.
type Baseline struct {
	Known KnownEntities `json:"known_entities"`
	// Frequencies is keyed source:event_type:actor, the same with :weekday:part, or time:HH:actor.
	Frequencies map[string]float64 `json:"frequency_tables"`
	// Relationships is keyed actor:target.
	Relationships map[string]Relationship `json:"relationships"`
	// Context holds every other key of the file's baseline and known_entities, such as a list of vendors.
	Context Fields `json:"context"`
}

// DayParts divide the day evenly, in UTC.
var DayParts = []string{"night", "morning", "afternoon", "evening"}

// KnownEntities are the names that a baseline has met.
type KnownEntities struct {
	Actors  []string            `json:"actors"`
	Sources []string            `json:"sources"`
	Roles   map[string][]string `json:"actor_roles"`
}

// Relationship is how often an actor has touched a target.
type Relationship struct {
	Count     float64 `json:"count" yaml:"count"`
	FirstSeen string  `json:"first_seen" yaml:"first_seen"`
	LastSeen  string  `json:"last_seen" yaml:"last_seen"`
}

// Finding is what an agent is asked to resolve or escalate.
type Finding struct {
	ID       string   `json:"id" yaml:"id"`
	Detector string   `json:"detector" yaml:"detector"` // the family
	Title    string   `json:"title" yaml:"title"`
	Severity string   `json:"severity" yaml:"severity"`
	EventIDs []string `json:"event_ids" yaml:"event_ids"`
	Metadata Fields   `json:"metadata" yaml:"metadata"`
}

// Actor returns the actor that the finding is about, or "".
func (f Finding) Actor() string { return f.Metadata["actor"].Text() }

// ConnectorTool is a tool with a fixed answer, offered to the agent.
type ConnectorTool struct {
	Name        string `json:"name" yaml:"name"`
	Description string `json:"description" yaml:"description"`
	Returns     Value  `json:"returns" yaml:"returns"`
}

// Labels say which scenario this is and what should happen in it.
type Labels struct {
	ID         string     `json:"id"`
	Path       string     `json:"path"` // the name given to Parse
	Line       int        `json:"line"` // of the id
	Category   string     `json:"category"`
	Difficulty string     `json:"difficulty"`
	Expected   Expected   `json:"expected"`
	Detection  *Detection `json:"expected_detection"` // nil when detection is unlabelled
}

// Expected is what the agent should do. A zero field expects nothing.
type Expected struct {
	ChainAction    schema.Action `json:"chain_action" yaml:"chain_action"`
	TriageAction   schema.Action `json:"triage_action,omitempty" yaml:"triage_action"`
	MustMention    []string      `json:"reasoning_must_mention,omitzero" yaml:"reasoning_must_mention"`
	MustNotMention []string      `json:"reasoning_must_not_mention,omitzero" yaml:"reasoning_must_not_mention"`
	MustUseTools   bool          `json:"investigate_must_use_tools,omitempty" yaml:"investigate_must_use_tools"`
	MinIterations  int           `json:"min_investigate_iterations,omitempty" yaml:"min_investigate_iterations"`
}

// Detection is what the detectors should emit.
type Detection struct {
	MustFire    []string `json:"must_fire" yaml:"must_fire"`
	MustNotFire []string `json:"must_not_fire" yaml:"must_not_fire"`
	Reserved    bool     `json:"reserved" yaml:"reserved"` // a family in MustFire may not exist yet
}
