package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	command "assay/internal/command/audit"
	"assay/internal/command/review"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/internal/scoring/audit"
	"assay/schema"
)

type auditOptions struct {
	command.Folder
	flags      cli.Flags
	size, seed int
	apply      string
	overrides  bool
}

func newAuditCommand(app *cli.App) *cobra.Command {
	var opts auditOptions
	cmd := &cobra.Command{
		Use:   "audit EXPERIMENT -d DATASET | --apply DIR",
		Short: "Correct a score for the judge's errors, from a few labels",
		Long: `Draw a random sample of an experiment's findings into a folder. Label it in audit.html there,
and save annotations.json beside that page. No model is asked.

--apply then gives precision, recall and F1 as they would be with every finding labelled, with 95%
intervals, and puts them on the experiment's page until its scores change.`,
		Example: `  assay audit experiments/my-agent -d dataset.yaml -n 60 -o audit
  assay audit --apply audit`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := opts.check(cmd, args); err != nil {
				return err
			}
			if len(args) == 1 {
				opts.Experiment = args[0]
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			if opts.apply != "" {
				opts.Dir = opts.apply
				return applyAudit(cmd.Context(), session, opts)
			}
			return drawAudit(cmd.Context(), session, opts)
		},
	}
	opts.Dataset.Bind(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&opts.size, "sample-size", "n", 60, "draw `N` findings")
	flags.IntVar(&opts.seed, "seed", 1, "another `number` picks another sample")
	flags.StringVarP(&opts.Dir, "output-dir", "o", "audit", "the `folder` for the sample")
	flags.StringVar(&opts.Results, "results", "", "the `folder` that evaluate was given as -o, if any")
	flags.StringVar(&opts.apply, "apply", "", "correct the scores by the labels in this `folder`; with --dry-run, only check them")
	flags.BoolVar(&opts.overrides, "overrides", false, "with --apply, also keep the labels in overrides.jsonl, where they beat every judge")
	opts.flags.Bind(cmd)
	return cmd
}

func (o auditOptions) check(cmd *cobra.Command, args []string) error {
	switch applying := cmd.Flags().Changed("apply"); {
	case applying && o.apply == "" || o.Dir == "":
		return errors.New("the audit's folder needs a name")
	case len(args) > 1 || len(args) == 0 && !applying:
		return cli.Give(cmd, "one EXPERIMENT, or --apply DIR")
	case applying && slices.ContainsFunc([]string{"sample-size", "seed", "output-dir"}, cmd.Flags().Changed):
		return errors.New("-n, --seed and -o are for drawing a sample, and --apply takes it as it was drawn")
	case o.overrides && !applying:
		return errors.New("--overrides goes with --apply")
	case o.size < 1:
		return fmt.Errorf("-n must be at least 1, not %d", o.size)
	}
	return nil
}

func drawAudit(ctx context.Context, s *cli.Session, opts auditOptions) error {
	record, err := opts.Draw(ctx, s, opts.size, opts.seed)
	page := filepath.Join(opts.Dir, audit.PageFile)
	switch {
	case err != nil:
		return err
	case s.Flags.DryRun:
		return s.PrintPlan()
	case s.Flags.JSON:
		return cli.PrintJSON(s.App, struct {
			audit.Record
			Page   string       `json:"page"`
			Stages graph.Counts `json:"stages"`
		}{record, page, s.Runner.Counts()})
	}
	fmt.Fprintf(s.Stdout, "Drew:    %d of %s, with seed %d\nLabel:   %s, and save %s beside it\nThen:    assay audit --apply %s\n",
		record.Size, markup.Plural(record.Findings, "finding"), record.Seed, markup.Terminal(page), audit.AnnotationsFile, markup.Terminal(publish.ShellWord(opts.Dir)))
	return nil
}

func applyAudit(ctx context.Context, s *cli.Session, opts auditOptions) error {
	applied, err := opts.Apply(ctx, s, opts.overrides)
	judged, page := applied.Judged, filepath.Join(applied.Out, "report.html")
	switch {
	case err != nil:
		return err
	case s.Flags.DryRun:
		return s.PrintPlan()
	case s.Flags.JSON:
		return cli.PrintJSON(s.App, struct {
			Experiment string                `json:"experiment"`
			Judged     map[string]float64    `json:"judged"`
			Corrected  schema.CorrectedScore `json:"corrected"`
			Page       string                `json:"page"`
			Overrides  *review.Changes       `json:"overrides,omitzero"`
			Stages     graph.Counts          `json:"stages"`
		}{
			applied.Experiment, map[string]float64{"precision": judged.Precision, "recall": judged.Recall, "f1_score": judged.F1},
			applied.Corrected, page, applied.Overrides, s.Runner.Counts(),
		})
	}
	figures := markup.NewTable(applied.Experiment, "Judge", "Corrected", "95% interval")
	for _, f := range audit.Figures(judged, applied.Corrected) {
		figures.Add(f.Title, markup.Percent(f.Judged), markup.Percent(f.Corrected), f.Interval())
	}
	fmt.Fprintf(s.Stdout, "%s\n%s\n\n", figures.Terminal(), audit.Basis(applied.Corrected))
	if kept := applied.Overrides; kept != nil {
		fmt.Fprintf(s.Stdout, "Kept:    %s added to %s, %d replaced; the next evaluate scores with them, and drops the corrected figures\n",
			markup.Plural(kept.Added, "override"), markup.Terminal(kept.File), kept.Removed)
	}
	s.PrintReport(applied.Out, "report.html")
	return nil
}
