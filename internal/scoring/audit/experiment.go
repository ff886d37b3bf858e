// Package audit corrects an experiment's scores for its judge's errors, from labels on a random sample of its findings.
package audit

import (
	"errors"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/score"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Tables is what an experiment's headline figures rest on.
type Tables struct {
	Truth     []schema.TruthEntry
	Attempts  []schema.Attempt
	Findings  []schema.Finding
	Locations []schema.Location
	Verdicts  []schema.Verdict
	Judgings  []schema.Judging
	Runs      []schema.RunScore
	Summary   []schema.ScopeScore
}

// Ports are the inputs that Read reads.
var Ports = []stage.Port{
	stage.Table(schema.Truth), stage.Table(schema.Attempts), stage.Table(schema.Findings), stage.Table(schema.Locations),
	stage.Table(schema.Verdicts), stage.Table(schema.Judgings), stage.Table(schema.RunScores), stage.Table(schema.Summary),
}

// Read returns the experiment whose tables a job was given.
func Read(job *stage.Job) (*Experiment, error) {
	tables := Tables{
		stage.Read(job, schema.Truth), stage.Read(job, schema.Attempts), stage.Read(job, schema.Findings), stage.Read(job, schema.Locations),
		stage.Read(job, schema.Verdicts), stage.Read(job, schema.Judgings), stage.Read(job, schema.RunScores), stage.Read(job, schema.Summary),
	}
	if err := job.Err(); err != nil {
		return nil, err
	}
	return New(tables)
}

// Experiment is a scored experiment, indexed.
type Experiment struct {
	Tables
	Overall schema.ScopeScore

	entries    map[string][]schema.TruthEntry // by target, with traps
	findings   map[attempt][]schema.FindingKey
	verdicts   map[findingID][]schema.Verdict // the matches with real entries
	locations  map[findingID][]schema.Location
	replicates map[string]int64 // by run
	uses       map[string]int   // how many runs have a finding of each id
}

type (
	attempt   struct{ run, target string }
	findingID struct{ run, id string }
)

// New refuses an experiment that has nothing to label, or whose verdicts are still to change.
func New(t Tables) (*Experiment, error) {
	e := &Experiment{
		Tables: t, Overall: score.Overall(t.Summary),
		entries: truth.ByTarget(t.Truth), findings: map[attempt][]schema.FindingKey{}, verdicts: map[findingID][]schema.Verdict{},
		locations: map[findingID][]schema.Location{}, replicates: map[string]int64{}, uses: map[string]int{},
	}
	switch {
	case e.Overall.Undecided > 0:
		return nil, fault.Incomplete("%s undecided, and an audit needs every verdict; `assay evaluate` can finish the judging", markup.Plural(e.Overall.Undecided, "pair"))
	case len(t.Findings) == 0:
		return nil, errors.New("the experiment has no findings, so there is nothing to audit")
	}
	vulnerable := map[string]bool{}
	for _, entry := range t.Truth {
		vulnerable[entry.TruthID] = entry.IsVulnerable
	}
	for _, f := range t.Findings {
		key := attempt{f.Run, f.Target}
		e.findings[key] = append(e.findings[key], f.FindingKey)
		e.uses[f.FindingID]++
	}
	for _, v := range t.Verdicts {
		if key := (findingID{v.Run, v.FindingID}); vulnerable[v.TruthID] {
			e.verdicts[key] = append(e.verdicts[key], v)
		}
	}
	for _, at := range t.Locations {
		key := findingID{at.Run, at.FindingID}
		e.locations[key] = append(e.locations[key], at)
	}
	for _, judging := range t.Judgings {
		e.replicates[judging.Run] = judging.Replicates
	}
	return e, nil
}

// Entries returns a target's truth, with its traps, by id.
func (e *Experiment) Entries(target string) []schema.TruthEntry { return e.entries[target] }
