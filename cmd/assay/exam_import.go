package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/exam"
	"assay/internal/render/markup"
)

func newExamImportCommand(app *cli.App) *cobra.Command {
	opts := exam.ImportOptions{Warn: app.Warn}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import LOG... -o CORPUS",
		Short: "Make a scenario of a raw log, and pin it",
		Long: `Make a scenario of each log, with every record kept whole as raw, and update the corpus's pin.

CloudTrail, Okta's system log and Windows events as JSON are recognised. For any other log, --adapter
is a jq program that emits timestamp, source, event_type, actor, action and target.
A label is the name of a rule, which the exam calls a family, or any: something must fire, or nothing may.`,
		Example: `  assay exam import trail.json --must-fire any -o my-corpus
  assay exam import quiet-day.json --must-not-fire any --baseline-from last-month.json -o my-corpus`,
		Args: cli.Takes("one or more logs", cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Logs = args; opts.Dir != "" {
				opts.Dir = filepath.Clean(opts.Dir)
			}
			return runExamImport(cmd.Context(), app, opts, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.Dir, "output-dir", "o", "", "the corpus's `folder`")
	flags.StringSliceVar(&opts.Labels.MustFire, "must-fire", nil, "the `rules` that must fire, or any")
	flags.StringSliceVar(&opts.Labels.MustNotFire, "must-not-fire", nil, "the `rules` that must not fire, or any")
	flags.StringArrayVar(&opts.BaselineFrom, "baseline-from", nil, "a `log` of normal activity, to derive the baseline from; repeat it for several")
	flags.StringVar(&opts.Adapter, "adapter", "", "read the logs with this jq `file` or built-in adapter")
	flags.StringVar(&opts.ID, "id", "", "the scenario's `id` (default: the log's name)")
	flags.StringVar(&opts.Category, "category", "", "the scenario's `category`")
	flags.BoolVarP(&opts.Force, "force", "f", false, "replace a scenario of the same id")
	flags.BoolVar(&asJSON, "json", false, cli.JSONUsage)
	return cmd
}

func runExamImport(ctx context.Context, app *cli.App, opts exam.ImportOptions, asJSON bool) error {
	imported, req, err := opts.Read(ctx)
	if err != nil {
		return err
	}
	pin, err := readCorpus(ctx, app, req)
	if err != nil {
		return err
	}
	for _, scenario := range imported {
		if err := scenario.Write(); err != nil {
			return err
		}
	}
	path, err := opts.WritePin(pin)
	if err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(app, struct {
			Scenarios []exam.Imported `json:"scenarios"`
			Count     int64           `json:"count"`
			SHA256    string          `json:"sha256"`
		}{imported, pin.Count, pin.SHA256})
	}
	for _, scenario := range imported {
		fmt.Fprintf(app.Stdout, "Wrote %s: %s (%s)\n", markup.Terminal(scenario.Path), markup.Plural(scenario.Events, "event"), markup.Terminal(scenario.Format))
	}
	fmt.Fprintf(app.Stdout, "Pinned %s in %s\n", markup.Plural(pin.Count, "scenario"), markup.Terminal(path))
	return nil
}
