// Package tables makes the tables that an experiment publishes.
package tables

import (
	"context"
	"path"

	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/schema"
)

// Stage stacks each table's runs and writes the experiment's name on every row. The name comes
// this late so that a renamed or copied experiment reruns nothing before it.
var Stage = newStage(
	labelled(schema.Targets), labelled(schema.Truth), labelled(schema.Overrides), labelled(schema.Attempts),
	labelled(schema.Findings), labelled(schema.Locations),
	labelled(schema.Verdicts), labelled(schema.Judgings), labelled(schema.Assignments),
	labelled(schema.Metrics), labelled(schema.ReplicateScores), labelled(schema.RunScores), labelled(schema.Summary), labelled(schema.GuessFloor),
	labelled(schema.CumulativeAssignments), labelled(schema.CumulativeMetrics), labelled(schema.CumulativeReplicates), labelled(schema.Cumulative),
	labelled(schema.Coverage), labelled(schema.Jaccard), labelled(schema.Overlap),
	labelled(schema.Costs), labelled(schema.RunCosts), labelled(schema.TargetCosts), labelled(schema.CostSummary),
	labelled(schema.Scorecard), labelled(schema.ScorecardSummary), labelled(schema.Slices), labelled(schema.Repeats),
	labelled(schema.Problems),
)

type copier struct {
	port stage.Port
	copy func(*stage.Job)
}

func newStage(copiers ...copier) stage.Stage {
	s := stage.Stage{
		Name:    "tables",
		Version: 5,
		Summary: "Stack the runs' tables and name their experiment",
		Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the experiment's name"}},
		Run: func(_ context.Context, job *stage.Job) error {
			for _, c := range copiers {
				c.copy(job)
			}
			return nil
		},
	}
	for _, c := range copiers {
		s.Inputs, s.Outputs = append(s.Inputs, c.port.OrNone()), append(s.Outputs, c.port)
	}
	return s
}

func labelled[R any, P stage.Labelled[R]](t schema.Table[R]) copier {
	return copier{stage.Table(t), func(job *stage.Job) {
		stage.Stream(job, t, func(add func(R)) error {
			for _, in := range job.Files(t.Name) {
				err := table.Scan(in.File, func(row R) error {
					P(&row).SetExperiment(job.Params["experiment"])
					// A run's stage knows its files by their names inside the run.
					if problem, ok := any(&row).(*schema.Problem); ok && problem.File != "" {
						problem.File = path.Join(in.Run, problem.File)
					}
					add(row)
					return nil
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	}}
}
