// Package temporal follows each run's scores on each target over time.
package temporal

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/schema"
)

// Stage writes the timeline of one experiment.
var Stage = stage.Stage{
	Name:    "temporal",
	Version: 3,
	Summary: "Follow an experiment's scores over the minutes of each run",
	Inputs: []stage.Port{
		stage.Table(stamps), stage.Table(schema.Verdicts), stage.Table(schema.Assignments),
		stage.Table(schema.Truth), stage.Table(schema.Costs), stage.Table(schema.Metrics),
	},
	Outputs: []stage.Port{stage.Table(schema.Timeline), stage.Table(schema.Problems)},
	Run:     run,
}

// stamps reads the findings table without its text.
var stamps = schema.Table[stamp]{Name: schema.Findings.Name}

type attemptKey struct{ run, target string }

func run(_ context.Context, job *stage.Job) error {
	var attempts []*attempt
	byKey := map[attemptKey]*attempt{}
	at := func(run, target string) *attempt {
		key := attemptKey{run, target}
		if byKey[key] == nil {
			byKey[key] = &attempt{}
		}
		return byKey[key]
	}
	for _, row := range stage.Read(job, schema.Metrics) {
		a := at(row.Run, row.Target)
		if a.replicates++; a.replicates == 1 && row.Status.Completed() {
			a.blank = schema.Moment{Origin: row.Origin, Run: row.Run, Subset: row.Subset, Target: row.Target}
			attempts = append(attempts, a)
		}
		a.blank.Judge, a.blank.TruthDigest = row.Judge, row.TruthDigest
		a.blank.Undecided += row.Undecided
	}
	for _, row := range stage.Read(job, schema.Costs) {
		at(row.Run, row.Target).cost = row
	}
	for _, row := range stage.Read(job, stamps) {
		a := at(row.Run, row.Target)
		a.findings = append(a.findings, row)
	}
	for _, row := range stage.Read(job, schema.Verdicts) {
		a := at(row.Run, row.Target)
		a.verdicts = append(a.verdicts, row)
	}
	for _, row := range stage.Read(job, schema.Assignments) {
		a := at(row.Run, row.Target)
		a.assignments = append(a.assignments, row)
	}
	truth := map[string]schema.TruthEntry{}
	for _, entry := range stage.Read(job, schema.Truth) {
		truth[entry.TruthID] = entry
	}

	var timeline []schema.Moment
	var total, undated, early int
	for _, a := range attempts {
		c := a.clock()
		timeline = append(timeline, a.timeline(c, truth)...)
		total, undated, early = total+len(a.findings), undated+c.undated, early+c.early
	}
	stage.Write(job, schema.Timeline, timeline)

	switch undated {
	case 0:
	case total:
		job.Warn("", 0, "no timestamp on %d of %s, so there is no curve to draw", undated, markup.Plural(total, "finding"))
	default:
		job.Warn("", 0, "no timestamp on %d of %s: they count at the end of their curve, and a run with none on a target has no curve there",
			undated, markup.Plural(total, "finding"))
	}
	if early > 0 {
		job.Warn("", 0, "%s dated before start_time, and counted at minute 0: check the time zones", markup.Plural(early, "finding"))
	}
	return nil
}
