// Package metrics scores assignments.
package metrics

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage scores each target, each subset, each run, and the experiment.
var Stage = stage.Stage{
	Name:    "metrics",
	Version: 3,
	Summary: "Score the assignments by target, subset, run and experiment",
	Inputs: []stage.Port{
		stage.Table(schema.Assignments), stage.Table(schema.Verdicts), stage.Table(schema.Judgings),
		stage.Table(schema.Attempts), stage.Table(schema.Truth), stage.Table(schema.Targets),
	},
	Outputs: []stage.Port{
		stage.Table(schema.Metrics), stage.Table(schema.ReplicateScores), stage.Table(schema.RunScores), stage.Table(schema.Summary),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	evidence := score.Evidence{
		Truth: stage.Read(job, schema.Truth), Verdicts: stage.Read(job, schema.Verdicts), Judgings: stage.Read(job, schema.Judgings),
	}
	targets, attempts, assignments := stage.Read(job, schema.Targets), stage.Read(job, schema.Attempts), stage.Read(job, schema.Assignments)
	if err := job.Err(); err != nil {
		return err
	}
	scores, err := evidence.Measure(targets, attempts, assignments)
	if err != nil {
		return err
	}
	stage.Write(job, schema.Metrics, scores.Metrics)
	stage.Write(job, schema.ReplicateScores, scores.Replicates)
	stage.Write(job, schema.RunScores, scores.Runs)
	stage.Write(job, schema.Summary, scores.Summary)
	return nil
}
