// Package bipartite assigns findings to truth entries, one to one.
package bipartite

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage picks, per target, the assignment with the most pairs and then the greatest similarity.
// Without judgings, it knows only the replicates that have a verdict.
var Stage = stage.Stage{
	Name:    "bipartite",
	Version: 2,
	Summary: "Assign findings to truth entries, one to one",
	Inputs: []stage.Port{
		stage.Table(schema.Verdicts), stage.Table(schema.Findings), stage.Table(schema.Truth),
		stage.Table(schema.Judgings).OrNone(),
	},
	Outputs: []stage.Port{stage.Table(schema.Assignments)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	evidence := score.Evidence{
		Truth: stage.Read(job, schema.Truth), Findings: stage.Read(job, schema.FindingKeys),
		Verdicts: stage.Read(job, schema.Verdicts), Judgings: stage.Read(job, schema.Judgings),
	}
	if err := job.Err(); err != nil {
		return err
	}
	assignments, err := evidence.Assign()
	stage.Write(job, schema.Assignments, assignments)
	return err
}
