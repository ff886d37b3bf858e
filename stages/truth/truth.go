// Package truth reads a dataset and its ground truth.
package truth

import (
	"context"
	"errors"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/scoring/truth"
	"assay/schema"
)

// Stage ties the entries of the truth's files to the dataset's targets.
var Stage = stage.Stage{
	Name:    "truth",
	Version: 4,
	Summary: "Read a dataset and its ground truth",
	Params:  []stage.Param{{Name: "targets", Type: stage.String, Help: "keep only these targets, separated by commas"}},
	Inputs:  []stage.Port{stage.Files("dataset"), stage.Files("truth"), stage.Files("overrides")},
	Outputs: []stage.Port{stage.Table(schema.Targets), stage.Table(schema.TargetNames), stage.Table(schema.Truth), stage.Table(schema.Overrides), stage.Table(schema.Problems)},
	Run:     run,
}

func run(ctx context.Context, job *stage.Job) error {
	datasets := job.Files("dataset")
	if len(datasets) != 1 {
		return errors.New("the truth stage needs one dataset file")
	}
	only := strings.FieldsFunc(job.Params["targets"], func(r rune) bool { return r == ',' })
	loaded, err := truth.Load(ctx, datasets[0].File, job.Artifacts("truth"), job.Artifacts("overrides"), only)
	if err != nil {
		return err
	}
	for _, warning := range loaded.Warnings {
		job.Report(warning)
	}
	var names []schema.TargetKey
	for _, target := range loaded.Targets {
		names = append(names, schema.TargetKey{Subset: target.Subset, Target: target.Target})
	}
	stage.Write(job, schema.TargetNames, names)
	stage.Write(job, schema.Targets, loaded.Targets)
	stage.Write(job, schema.Truth, loaded.Entries)
	stage.Write(job, schema.Overrides, loaded.Overrides)
	return nil
}
