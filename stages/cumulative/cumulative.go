// Package cumulative scores what an experiment's runs found together.
package cumulative

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage pools the runs' findings and verdicts, and assigns and scores them anew. It asks no judge.
// With one run, its tables are empty.
var Stage = stage.Stage{
	Name:    "cumulative",
	Version: 3,
	Summary: "Pool all runs, assign again and score",
	Inputs: []stage.Port{
		stage.Table(schema.Findings), stage.Table(schema.Verdicts), stage.Table(schema.Judgings),
		stage.Table(schema.Attempts), stage.Table(schema.Truth), stage.Table(schema.Targets),
	},
	Outputs: []stage.Port{
		stage.Table(schema.CumulativeAssignments), stage.Table(schema.CumulativeMetrics),
		stage.Table(schema.CumulativeReplicates), stage.Table(schema.Cumulative),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) (err error) {
	pooled := score.Evidence{
		Pooled: true, Findings: stage.Read(job, schema.FindingKeys), Verdicts: stage.Read(job, schema.Verdicts),
		Judgings: stage.Read(job, schema.Judgings), Truth: stage.Read(job, schema.Truth),
	}
	targets, attempts := stage.Read(job, schema.Targets), stage.Read(job, schema.Attempts)
	if err := job.Err(); err != nil {
		return err
	}
	var assignments []schema.Assignment
	var scores score.Tables
	if len(pooled.Judgings) > 1 {
		if assignments, err = pooled.Assign(); err != nil {
			return err
		}
		if scores, err = pooled.Measure(targets, attempts, assignments); err != nil {
			return err
		}
	}
	stage.Write(job, schema.CumulativeAssignments, assignments)
	stage.Write(job, schema.CumulativeMetrics, scores.Metrics)
	stage.Write(job, schema.CumulativeReplicates, scores.Replicates)
	stage.Write(job, schema.Cumulative, scores.Summary)
	return nil
}
