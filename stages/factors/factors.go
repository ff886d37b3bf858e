// Package factors reads what an experiment says it is. No score depends on it.
package factors

import (
	"context"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/dataset"
	"assay/schema"
)

// Stage makes a row of each key in experiment.yaml, and none without the file.
var Stage = stage.Stage{
	Name:    "factors",
	Version: 1,
	Summary: "Read an experiment's factors from its experiment.yaml",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the experiment's name"}},
	Inputs:  []stage.Port{stage.Files("description")},
	Outputs: []stage.Port{stage.Table(schema.Factors)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	var rows []schema.Factor
	for _, file := range job.Artifacts("description") {
		settings, err := artifact.Parse(file, dataset.ParseExperiment)
		if err != nil {
			return err
		}
		for _, setting := range settings {
			rows = append(rows, schema.Factor{Origin: schema.Origin{Experiment: job.Params["experiment"]}, Name: setting.Name, Value: setting.Value})
		}
	}
	stage.Write(job, schema.Factors, rows)
	return nil
}
