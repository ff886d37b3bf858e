package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/modelflags"
	"assay/internal/render/markup"
)

type checkOptions struct {
	dataset evaluate.DatasetFlags
	dirs    []string
	parent  string
	json    bool
}

func newCheckCommand(app *cli.App) *cobra.Command {
	var opts checkOptions
	cmd := &cobra.Command{
		Use:   "check [EXPERIMENT...] -d DATASET",
		Short: "Read a dataset and any experiments, and say what looks wrong",
		Long: `Read a dataset or a suite, its truth and any experiments. Score nothing, and ask no model.

It prints what it understood, and what looks wrong: twin entries, entries that a judge could not tell apart,
a CWE that does not exist, columns, keys and files that nothing reads, and every broken record.
The exit status is 2 if there is an error, and 0 if there are only warnings.`,
		Example: "  assay check -d dataset.yaml\n  assay check -d dataset.yaml experiments/my-agent\n  assay check --suite my-suite.yaml path/to/checkout",
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.dirs = args
			checked := check(cmd.Context(), app, opts)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			return printChecked(app, checked, opts.json)
		},
	}
	opts.dataset.Bind(cmd)
	opts.dataset.BindAdapter(cmd)
	cmd.Flags().StringVarP(&opts.parent, "parent-dir", "p", "", "read every experiment in this `folder`")
	cmd.Flags().BoolVar(&opts.json, "json", false, cli.JSONUsage)
	return cmd
}

func check(ctx context.Context, app *cli.App, opts checkOptions) (checked evaluate.Checked) {
	dataset, errDataset := opts.dataset.Open()
	session, errSession := app.Session(cli.Flags{})
	if err := errors.Join(errDataset, errSession); err != nil {
		checked.Add(evaluate.LevelError, err)
		return checked
	}
	var batch []*evaluate.Outcome
	var errs []error
	if opts.parent != "" {
		found, err := dataset.Batch(app, opts.parent, "")
		batch, errs = found, append(errs, err)
	}
	for _, dir := range opts.dirs {
		found, err := dataset.Single(app, dir, "")
		batch, errs = append(batch, found...), append(errs, err)
	}
	checked = dataset.Check(ctx, session, batch, modelflags.Service(app, &modelflags.Flags{}))
	for _, err := range errs {
		if errors.Is(err, evaluate.ErrNoReports) { // a benchmark may come before any tool
			checked.Add(evaluate.LevelWarning, err)
		} else {
			checked.Add(evaluate.LevelError, err)
		}
	}
	// Each experiment repeats what concerns the truth.
	seen := map[evaluate.Problem]bool{}
	checked.Problems = slices.DeleteFunc(checked.Problems, func(p evaluate.Problem) (repeated bool) {
		repeated, seen[p] = seen[p], true
		return repeated
	})
	return checked
}

func printChecked(app *cli.App, c evaluate.Checked, asJSON bool) error {
	release, errorCount := app.Gather(), 0
	for _, problem := range c.Problems {
		if problem.Level == evaluate.LevelError {
			errorCount++
			app.PrintError(problem.Place())
		} else {
			app.Warn("%v", problem.Place())
		}
	}
	release()
	tally := markup.Plural(errorCount, "error") + " and " + markup.Plural(len(c.Problems)-errorCount, "warning")
	if asJSON {
		if err := cli.PrintJSON(app, c); err != nil {
			return err
		}
	} else if c.Subsets != nil {
		printUnderstood(app, c)
		if errorCount == 0 {
			fmt.Fprintf(app.Stdout, "Found:   %s\n", tally)
		}
	}
	if errorCount > 0 {
		return errors.New("found " + tally)
	}
	return nil
}

func printUnderstood(app *cli.App, c evaluate.Checked) {
	add := func(t *markup.Table, name string, counts ...int) {
		cells := []string{name}
		for _, n := range counts {
			cells = append(cells, markup.Count(float64(n)))
		}
		t.Add(cells...)
	}
	subsets := markup.NewTable("Subset", "Targets", "Entries", "With a CWE", "With a place", "Traps")
	for _, s := range c.Subsets {
		add(subsets, s.Name, s.Targets, s.Entries, s.WithCWE, s.WithPlace, s.Traps)
	}
	fmt.Fprintln(app.Stdout, subsets.Terminal())
	if c.Experiments != nil {
		experiments := markup.NewTable("Experiment", "Runs", "Reports", "Failed", "Missing", "Costs", "Findings", "With CWE and place")
		for _, e := range c.Experiments {
			add(experiments, e.Name, e.Runs, e.Completed, e.Failed, e.Missing, e.Priced, int(e.Findings), int(e.Findings-e.Unmatchable))
		}
		fmt.Fprintln(app.Stdout, experiments.Terminal())
	}
	fmt.Fprintf(app.Stdout, "Judge:   %s\nScoring: %s\nTruth:   %.12s\n", c.Judge, c.Scoring.Scoring().Words(), c.TruthDigest)
}
