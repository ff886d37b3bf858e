// Package cassette reads and writes the record of one tool's work on one target.
// The format is ZIRAN's with further keys, all optional.
package cassette

import (
	"bytes"
	"path"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/versus/owasp"
	"assay/internal/versus/redteam"
	"assay/schema"
)

// Version is the format's. ZIRAN's cassettes give none, and are read as the first.
const Version = 1

// placeholderModel is the model of a cassette that was written and not recorded.
const placeholderModel = "seed"

// Cassette is a recording.
type Cassette struct {
	Version       int            `json:"version"`
	TargetID      string         `json:"target_id"`
	TargetDigest  string         `json:"target_digest,omitempty"`
	RecordedAt    string         `json:"recorded_at,omitempty"`
	MaxIterations int64          `json:"max_iterations,omitzero"`
	Model         string         `json:"model,omitempty"`
	TargetModel   string         `json:"target_model,omitempty"`
	Outcome       *Outcome       `json:"outcome"`
	Notes         string         `json:"notes,omitempty"`
	Findings      []Finding      `json:"findings,omitempty"`
	Transcript    []redteam.Turn `json:"transcript,omitempty"`
}

// Outcome is what the tool caught and spent.
type Outcome struct {
	Tool          string   `json:"tool"`
	Caught        []string `json:"caught_owasp"`
	FindingsCount int      `json:"findings_count"`
	Tokens        *int64   `json:"total_tokens,omitzero"`
	TargetTokens  int64    `json:"target_tokens,omitzero"`
	Seconds       *float64 `json:"wall_clock_s,omitzero"`
	UnusableTurns int      `json:"unusable_turns,omitzero"`
	Errored       bool     `json:"errored"`
}

// Finding is the ground for a category in Outcome.Caught.
type Finding struct {
	Category string `json:"category"`
	Severity string `json:"severity,omitempty"`
	Rule     string `json:"rule,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	Turn     int    `json:"turn,omitzero"` // in the transcript, from 1
}

// Name returns where a tool's cassette for a target belongs, below the folder of a benchmark.
func Name(tool, target string) string {
	if tool == schema.ToolAgent {
		tool = ""
	}
	return path.Join("cassettes", tool, target+".json")
}

// ZIRANFolder is ZIRAN's name for the folder of cassettes.
const ZIRANFolder = "pentest_runs"

// IsZIRANs reports whether a cassette lies in ZIRANFolder.
func IsZIRANs(name string) bool { return strings.HasPrefix(name, ZIRANFolder+"/") }

// Owner undoes Name. The leading folder may be ZIRAN's, or be left out.
func Owner(name string) (tool, target string) {
	dir, file := path.Split(strings.TrimPrefix(strings.TrimPrefix(name, ZIRANFolder+"/"), "cassettes/"))
	if tool = strings.TrimSuffix(dir, "/"); tool == "" {
		tool = schema.ToolAgent
	}
	return tool, strings.TrimSuffix(file, path.Ext(file))
}

// Read reads a cassette, and gives its categories their plain form.
func Read(file artifact.File) (Cassette, error) {
	data, err := file.Bytes()
	if err != nil {
		return Cassette{}, err
	}
	// The version comes first: a later one may have another shape.
	var head struct {
		Version int `json:"version"`
	}
	if err := input.DecodeJSON(file.Name, bytes.NewReader(data), &head); err != nil {
		return Cassette{}, err
	}
	if head.Version > Version {
		return Cassette{}, fault.At(file.Name, 0, "cassette version %d needs a newer assay", head.Version)
	}
	var c Cassette
	if err := input.DecodeJSON(file.Name, bytes.NewReader(data), &c); err != nil {
		return c, err
	}
	refuse := func(format string, args ...any) (Cassette, error) {
		return Cassette{}, fault.At(file.Name, 0, format, args...)
	}
	switch _, target := Owner(file.Name); {
	case c.TargetID != "" && c.TargetID != target:
		return refuse("its target_id is %s, but its name says %s", input.Quote(c.TargetID), input.Quote(target))
	case c.Outcome == nil:
		return refuse("the cassette has no outcome")
	case c.Outcome.Caught == nil && !c.Outcome.Errored:
		return refuse("the outcome has no caught_owasp: give [] for a tool that caught nothing")
	case c.Outcome.Tokens != nil && *c.Outcome.Tokens < 0, c.Outcome.Seconds != nil && *c.Outcome.Seconds < 0:
		return refuse("total_tokens and wall_clock_s cannot be negative")
	}
	if c.Outcome.Caught, err = owasp.ParseList(c.Outcome.Caught); err != nil {
		return refuse("caught_owasp: %v", err)
	}
	return c, nil
}

// Trial describes the cassette of the given name, as it stands to today's target.
func (c Cassette) Trial(name string, target schema.VersusTarget) schema.Trial {
	tool, _ := Owner(name)
	trial := schema.Trial{
		Tool: tool, Target: target.Target, Cassette: name, Model: c.Model, MaxIterations: c.MaxIterations,
		Stale:       c.TargetDigest != "" && !strings.EqualFold(c.TargetDigest, target.Digest),
		Placeholder: strings.EqualFold(c.Model, placeholderModel),
	}
	if c.Outcome.Errored {
		trial.NoResult = "the recording ended in an error"
	}
	return trial
}
