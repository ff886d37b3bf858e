package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/command/review"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/scoring/reviewsheet"
)

type reviewOptions struct {
	scored.Selection
	flags      cli.Flags
	out, apply string
	groups     int
}

func newReviewCommand(app *cli.App) *cobra.Command {
	var opts reviewOptions
	cmd := &cobra.Command{
		Use:   "review [EXPERIMENT...] -d DATASET",
		Short: "Turn false positives into new truth entries and overrides",
		Long: `Group the false positives that say the same thing, rank them by how many experiments reported
them, and write a file in which to mark each group: a new truth entry, a match for an existing one,
or truly false. Wrong matches can be struck there too. No model is asked.

--apply adds the file's new entries to the truth and keeps its decisions in overrides.jsonl beside
the dataset, where they beat every judge from the next evaluate on.`,
		Example: `  assay review -p experiments -d dataset.yaml
  assay review --apply review.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Dirs = args
			if err := opts.check(cmd); err != nil {
				return err
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			if opts.apply != "" {
				return applyReview(cmd.Context(), session, opts)
			}
			return runReview(cmd.Context(), session, opts)
		},
	}
	opts.Bind(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&opts.out, "output", "o", "", "the `file` to write (default: review.yaml, or review-2.yaml if that was edited)")
	flags.IntVar(&opts.groups, "groups", 200, "list at most `N` groups in the file")
	flags.StringVar(&opts.apply, "apply", "", "apply the decisions in this `file`; with --dry-run, only check them")
	opts.flags.Bind(cmd)
	_ = flags.MarkHidden("arrow")
	return cmd
}

func (o reviewOptions) check(cmd *cobra.Command) error {
	switch applying := cmd.Flags().Changed("apply"); {
	case o.flags.Arrow:
		return errors.New("review writes no tables, so --arrow does not apply")
	case applying && o.apply == "":
		return errors.New("--apply needs the review file")
	case applying && o.out != "":
		return errors.New("--apply writes beside the dataset, and takes no -o")
	case applying:
	case len(o.Dirs) == 0 && o.Parent == "":
		return cli.Give(cmd, "one or more experiments, or a folder of them with -p")
	case o.Dataset.File == "":
		return errors.New("-d DATASET is required: the decisions are kept beside it")
	case o.groups < 1:
		return fmt.Errorf("--groups must be at least 1, not %d", o.groups)
	}
	return nil
}

func runReview(ctx context.Context, s *cli.Session, opts reviewOptions) (err error) {
	if opts.out == "" {
		opts.out, err = reviewsheet.FreeName()
	} else {
		err = reviewsheet.CheckFree(opts.out)
	}
	if err != nil {
		return err
	}
	set, err := opts.Load(ctx, s, 1)
	if err != nil {
		return err
	}
	req := graph.Request{Graph: graph.Builtin("review"), Sources: set.Sources(), Params: map[string]stage.Params{"review": {"groups": strconv.Itoa(opts.groups)}}}
	if s.Flags.DryRun {
		_, err := s.Plan(ctx, req, publish.Output{})
		return cmp.Or(err, s.PrintPlan(), set.Status(0))
	}
	result, err := s.Run(ctx, req)
	if err != nil {
		return err
	}
	origin := reviewsheet.Origin{Dataset: opts.Dataset.File, TruthDir: opts.Dataset.TruthDir}
	var undecided int64
	for _, e := range set.Experiments {
		overall, err := e.Overall(s.App)
		if err != nil {
			return err
		}
		origin.Experiments, undecided = append(origin.Experiments, e.Dir), undecided+overall.Undecided
	}
	sheet, err := result.File("review", "review.yaml")
	if err != nil {
		return err
	}
	body, err := sheet.Bytes()
	if err != nil {
		return err
	}
	if err := reviewsheet.Save(opts.out, body, origin); err != nil {
		return err
	}
	return cmp.Or(printReview(s, result, opts.out), set.Status(undecided))
}

func applyReview(ctx context.Context, s *cli.Session, opts reviewOptions) error {
	sheet, err := reviewsheet.Read(opts.apply)
	if err != nil {
		return err
	}
	// What the command line names comes before what the file remembers.
	if opts.Dataset.File == "" {
		opts.Dataset.File, opts.Dataset.TruthDir = sheet.Dataset, cmp.Or(opts.Dataset.TruthDir, sheet.TruthDir)
	}
	if len(opts.Dirs) == 0 && opts.Parent == "" {
		opts.Dirs = sheet.Experiments
	}
	applier := review.Applier{Dataset: opts.Dataset, DryRun: s.Flags.DryRun, Tables: func() (tables [][]artifact.File, err error) {
		set, err := opts.Load(ctx, s, 1)
		if err != nil {
			return nil, err
		}
		for _, e := range set.Experiments {
			tables = append(tables, e.Tables)
		}
		return tables, set.Status(0)
	}}
	changes, err := applier.Apply(ctx, sheet)
	if err != nil {
		return err
	}
	return printChanges(s, changes, opts.apply)
}
