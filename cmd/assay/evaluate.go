package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/modelflags"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/stages/match"
)

type evaluateOptions struct {
	evaluate.Options
	flags       cli.Flags
	model       modelflags.Flags
	dataset     evaluate.DatasetFlags
	experiment  string
	parent, out string
	list        bool
	guessFloor  bool

	suite            bool     // the experiments are a checkout's
	names            []string // of those that were asked for
	plots, jsonFiles bool
}

func newEvaluateCommand(app *cli.App) *cobra.Command {
	var opts evaluateOptions
	cmd := &cobra.Command{
		Use:   "evaluate [EXPERIMENT | --suite SUITE CHECKOUT [NAME...]]",
		Short: "Score an experiment, or a folder of them, against ground truth",
		Long: `Score an experiment, or a folder of them, against ground truth.

An experiment holds TARGET/findings.jsonl for one run, or RUN/TARGET/findings.jsonl for several.
A scanner's own report may stand in place of findings.jsonl. Only what changed is computed again.

With --suite, a benchmark's checkout is scored in place, and only read. Its experiments, or the named
ones, are scored into OUT/NAME/evaluation_outputs and compared in OUT/comparison.`,
		Example: `  assay evaluate experiments/my-agent -d dataset.yaml
  assay evaluate -p experiments -d dataset.yaml -o results --judge offline
  assay evaluate --suite realvuln path/to/checkout -o results`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.suite = opts.dataset.IsSuite(); opts.suite && (len(args) > 0) != (opts.parent != "") {
				opts.names, opts.NoPlots, opts.NoJSONFiles = args, opts.NoPlots || !opts.plots, !opts.jsonFiles
				if opts.out == "" && !opts.list {
					return errors.New("-o OUT is required with a suite: its checkout is only read")
				}
			} else if len(args) > 1 || (len(args) == 1) == (opts.parent != "") {
				return cli.Give(cmd, "one EXPERIMENT, or a folder of them with -p")
			}
			if len(args) == 1 {
				opts.experiment = args[0]
			}
			if opts.list {
				return listExperiments(app, opts)
			}
			for i, id := range opts.Targets {
				opts.Targets[i] = strings.TrimSpace(id)
			}
			opts.Judge = cmp.Or(opts.Judge, app.Env.Get("ASSAY_JUDGE"), evaluate.Auto)
			opts.AsBefore = !cmd.Flags().Changed("replicates")
			if cmd.Flags().Changed("guess-floor") {
				opts.GuessFloor = &opts.guessFloor
			}
			session, batch, err := runEvaluate(cmd.Context(), app, opts)
			if err != nil {
				return err
			}
			var conclusion string
			if opts.suite && !opts.flags.DryRun {
				conclusion, err = compareSuite(cmd.Context(), session, batch, opts)
			}
			return cmp.Or(printEvaluation(session, batch, opts, conclusion), err)
		},
	}
	opts.dataset.Bind(cmd)
	opts.dataset.BindAdapter(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&opts.parent, "parent-dir", "p", "", "score every experiment in this `folder`")
	flags.StringVarP(&opts.out, "output-dir", "o", "", "the output `folder` (default: EXPERIMENT/evaluation_outputs)")
	flags.StringVar(&opts.Judge, "judge", "", "the `judge` that matches findings to truth: "+strings.Join(evaluate.Judges, ", ")+" (default: auto)")
	flags.IntVarP(&opts.Replicates, "replicates", "n", 1, "judge each pair `N` times, to see the judge's own noise; a rerun keeps the last number")
	flags.StringSliceVar(&opts.Targets, "targets", nil, "score only these target `ids`, separated by commas")
	flags.BoolVar(&opts.SkipBad, "skip-bad", false, "pass over broken records, and count them in the summary")
	flags.BoolVar(&opts.NoPlots, "no-plots", false, "draw no plots")
	flags.BoolVar(&opts.guessFloor, "guess-floor", false, "have a model judge score bare class names too, about 15 requests a target; a rerun keeps this")
	flags.BoolVar(&opts.plots, "plots", false, "draw the plots for a suite too")
	flags.BoolVar(&opts.jsonFiles, "json-files", false, "write EthiBench's JSON files for a suite too")
	flags.BoolVar(&opts.list, "list", false, "name the experiments that would be scored, and stop")
	opts.model.Bind(cmd)
	opts.flags.Bind(cmd)
	return cmd
}

func (opts evaluateOptions) isBatch() bool { return opts.parent != "" || opts.suite }

func (opts evaluateOptions) find(app *cli.App) (dataset *evaluate.Dataset, batch []*evaluate.Outcome, err error) {
	if dataset, err = opts.dataset.Open(); err != nil {
		return nil, nil, err
	}
	switch {
	case opts.parent != "":
		batch, err = dataset.Batch(app, opts.parent, opts.out)
	case opts.suite:
		batch, err = dataset.Named(opts.names, opts.out)
	default:
		batch, err = dataset.Single(app, opts.experiment, opts.out)
	}
	return dataset, batch, err
}

func listExperiments(app *cli.App, opts evaluateOptions) error {
	_, batch, err := opts.find(app)
	if err != nil {
		return err
	}
	type named struct {
		Name string `json:"name"`
	}
	var document struct {
		Experiments []named `json:"experiments"`
	}
	for _, o := range batch {
		if document.Experiments = append(document.Experiments, named{o.Name}); !opts.flags.JSON {
			fmt.Fprintln(app.Stdout, markup.Terminal(o.Name))
		}
	}
	if opts.flags.JSON {
		return cli.PrintJSON(app, document)
	}
	return nil
}

func runEvaluate(ctx context.Context, app *cli.App, opts evaluateOptions) (*cli.Session, []*evaluate.Outcome, error) {
	if err := opts.Check(); err != nil {
		return nil, nil, err
	}
	dataset, batch, err := opts.find(app)
	if err != nil {
		return nil, nil, err
	}
	if dataset.IsCheckout(opts.out) {
		return nil, nil, fault.At(opts.out, 0, "is the suite's checkout, which is only read; name another folder with -o")
	}
	opts.Models, opts.Strategy = modelflags.Service(app, &opts.model), opts.model.Strategy
	session, err := app.Session(opts.flags, match.New(opts.Models))
	if err != nil {
		return nil, nil, err
	}
	if err := dataset.Evaluate(ctx, session, batch, opts.Options); err != nil {
		return nil, nil, err
	}
	if opts.isBatch() {
		// The scores are published by now, and are not to be lost over this.
		if err := publish.WriteBatchViews(cmp.Or(opts.out, opts.parent), evaluate.OutputsDir); err != nil {
			app.Warn("%v", err)
		}
	}
	return session, batch, nil
}
