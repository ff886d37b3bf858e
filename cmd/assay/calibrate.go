package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/modelflags"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/recorded"
	"assay/stages/match"
)

type calibrateOptions struct {
	flags              cli.Flags
	model              modelflags.Flags
	dataset            evaluate.DatasetFlags
	labels, judge, out string
}

// A recording belongs to an experiment, and labelled findings to none.
var calibrateJudges = slices.DeleteFunc(slices.Clone(evaluate.Judges), func(name string) bool { return name == recorded.Name })

func newCalibrateCommand(app *cli.App) *cobra.Command {
	var opts calibrateOptions
	cmd := &cobra.Command{
		Use:   "calibrate --labels DIR -d DATASET",
		Short: "Measure how well a judge agrees with labelled findings",
		Long: `Measure how well a judge agrees with labelled findings, and list where it does not.

DIR holds findings.jsonl, where each finding has a uuid and a target_id, and annotations.json,
which is {"UUID": {"selected_gt_ids": ["TRUTH_ID", ...]}}. The judge agrees on a finding when
both chose nothing, or they share an entry.`,
		Example: `  assay calibrate --labels labels -d dataset.yaml --judge offline
  assay calibrate --labels labels -d dataset.yaml --judge llm -o calibration`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.judge = cmp.Or(opts.judge, app.Env.Get("ASSAY_JUDGE"), evaluate.Auto)
			return runCalibrate(cmd.Context(), app, opts)
		},
	}
	opts.dataset.Bind(cmd)
	flags := cmd.Flags()
	flags.StringVar(&opts.labels, "labels", "", "the `folder` with findings.jsonl and annotations.json")
	flags.StringVar(&opts.judge, "judge", "", "the `judge` to measure: "+strings.Join(calibrateJudges, ", ")+" (default: auto)")
	flags.StringVarP(&opts.out, "output-dir", "o", "", "write the tables to this `folder` (default: write nothing)")
	opts.model.Bind(cmd)
	opts.flags.Bind(cmd)
	return cmd
}

func (o calibrateOptions) check() error {
	switch {
	case o.labels == "":
		return errors.New("--labels DIR is required: the folder with findings.jsonl and annotations.json")
	case !slices.Contains(calibrateJudges, o.judge):
		return fmt.Errorf("--judge is one of %s, not %q", strings.Join(calibrateJudges, ", "), o.judge)
	case o.flags.Arrow && o.out == "":
		return errors.New("--arrow needs -o, the folder to write to")
	}
	return nil
}

func runCalibrate(ctx context.Context, app *cli.App, opts calibrateOptions) error {
	if err := opts.check(); err != nil {
		return err
	}
	dataset, err := opts.dataset.Open()
	if err != nil {
		return err
	}
	if dataset.NoTruth != nil {
		return dataset.NoTruth
	}
	models := modelflags.Service(app, &opts.model)
	if opts.judge == evaluate.Auto {
		if opts.judge, err = dataset.DefaultJudge(models); err != nil {
			return err
		}
	}
	req := graph.Request{Graph: graph.Builtin("calibrate"), Sources: dataset.Sources()}
	for _, name := range []string{"findings.jsonl", "annotations.json"} {
		file, err := artifact.FromDisk(name, filepath.Join(opts.labels, name))
		if err != nil {
			return err
		}
		req.Sources = append(req.Sources, graph.Source{Name: strings.TrimSuffix(name, filepath.Ext(name)), Files: []artifact.File{file}})
	}
	req.Params = map[string]stage.Params{"match": {"judge": opts.judge, "strategy": cmp.Or(opts.model.Strategy, llm.Listwise)}}
	s, err := app.Session(opts.flags, match.New(models))
	if err == nil && opts.judge == llm.Kind {
		err = evaluate.Estimate(ctx, s, req, models)
	}
	if err != nil {
		return err
	}
	out := publish.Output{Dir: opts.out, Command: "calibrate", Settings: map[string]string{"judge": opts.judge}}
	var result *graph.Result
	if opts.out == "" && !opts.flags.DryRun {
		result, err = s.Run(ctx, req)
	} else {
		result, err = s.Make(ctx, req, out)
	}
	switch {
	case err != nil:
		return err
	case opts.flags.DryRun:
		return s.PrintPlan()
	}
	return printCalibration(s, result, opts.out)
}
