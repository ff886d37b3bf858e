// Package breakdown breaks an experiment's recall down: by kind of entry, and by the number of runs.
package breakdown

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/slice"
	"assay/schema"
)

// Stage writes the tables slices and repeats.
var Stage = stage.Stage{
	Name:    "breakdown",
	Version: 1 + slice.Version,
	Summary: "Break recall down by kind of entry, and by the number of runs",
	Inputs: []stage.Port{
		stage.Table(schema.Truth), stage.Table(schema.Targets), stage.Table(schema.Assignments), stage.Table(schema.Coverage),
		stage.Table(schema.Metrics), stage.Table(schema.Costs), stage.Table(schema.CostSummary),
	},
	Outputs: []stage.Port{stage.Table(schema.Slices), stage.Table(schema.Repeats)},
	Run:     run,
}

type entryKey struct{ target, id string }

// results says what became of each entry.
type results struct {
	truth    []schema.TruthEntry // without traps
	targets  []schema.Target
	metrics  []schema.TargetMetrics
	basis    schema.Basis
	runs     map[string]float64   // each one's number of replicates
	counted  map[string]int       // by target, the runs that count
	finders  map[entryKey]int     // how many runs found it
	credited map[entryKey]float64 // the same, with each replicate as a part of its run
}

func run(_ context.Context, job *stage.Job) error {
	r := results{targets: stage.Read(job, schema.Targets), finders: map[entryKey]int{}, credited: map[entryKey]float64{}}
	r.setAttempts(stage.Read(job, schema.Metrics))
	stage.Scan(job, schema.Truth, func(e schema.TruthEntry) error {
		if e.IsVulnerable {
			r.truth = append(r.truth, e)
		}
		return nil
	})
	stage.Scan(job, schema.Coverage, func(c schema.EntryFound) error {
		if c.Found {
			r.finders[entryKey{c.Target, c.TruthID}]++
		}
		return nil
	})
	stage.Scan(job, schema.Assignments, func(a schema.Assignment) error {
		if a.Outcome == schema.OutcomeTP {
			r.credited[entryKey{a.Target, a.TruthID}] += 1 / r.runs[a.Run]
		}
		return nil
	})
	var runCost *float64
	for _, cost := range stage.Read(job, schema.CostSummary) {
		runCost = cost.TotalCost
	}
	costs := stage.Read(job, schema.Costs)
	if err := job.Err(); err != nil {
		return err
	}
	stage.Write(job, schema.Slices, r.slices())
	stage.Write(job, schema.Repeats, r.repeats(costs, runCost))
	return nil
}

// setAttempts counts every run of a target, or only the completed ones where the dataset skips the others.
func (r *results) setAttempts(metrics []schema.TargetMetrics) {
	r.metrics, r.runs, r.counted = metrics, map[string]float64{}, map[string]int{}
	for i := range metrics {
		row := &metrics[i]
		r.basis, r.runs[row.Run] = row.Basis, max(r.runs[row.Run], float64(row.Replicate))
		if row.Replicate == 1 && row.Status.Completed() {
			r.counted[row.Target]++
		}
	}
	for _, target := range r.targets {
		if r.counted[target.Target] == 0 || !r.basis.Scoring.SkipsFailed() {
			r.counted[target.Target] = len(r.runs)
		}
	}
}

func (r results) isFlags() bool { return r.basis.Judge == solved.Name }
