package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/subset"
	"assay/schema"
)

type subsetOptions struct {
	scored.Selection
	flags       cli.Flags
	ratio       float64
	method, out string
}

func newSubsetCommand(app *cli.App) *cobra.Command {
	var opts subsetOptions
	cmd := &cobra.Command{
		Use:   "subset [EXPERIMENT...] -r SHARE",
		Short: "Find the few targets that rank experiments as the whole suite does",
		Long: `Find the targets whose pooled F1 correlates best with the whole suite's across experiments,
within a share of its cost. It needs three experiments, and a fourth to check its choice.`,
		Example: "  assay subset -p experiments -d dataset.yaml -r 0.4",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch opts.Dirs = args; {
			case len(args) == 0 && opts.Parent == "":
				return cli.Give(cmd, "a folder of experiments with -p")
			case !(opts.ratio > 0 && opts.ratio <= 1):
				return errors.New("-r MAX_RATIO must be above 0 and at most 1: the share of the suite's cost that the subset may have")
			case opts.method != string(subset.Pearson) && opts.method != string(subset.Spearman):
				return fmt.Errorf("--method is %s or %s, not %q", subset.Pearson, subset.Spearman, opts.method)
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			return runSubset(cmd.Context(), session, opts)
		},
	}
	opts.Bind(cmd)
	flags := cmd.Flags()
	flags.Float64VarP(&opts.ratio, "max-ratio", "r", 0, "the `share` of the suite's cost that the subset may have, such as 0.4 (required)")
	flags.StringVarP(&opts.method, "method", "m", string(subset.Pearson), "the `kind` of correlation: pearson or spearman")
	flags.StringVarP(&opts.out, "output-dir", "o", "", "also write the result as tables in this `folder`")
	opts.flags.Bind(cmd)
	return cmd
}

func runSubset(ctx context.Context, s *cli.Session, opts subsetOptions) error {
	set, err := opts.Load(ctx, s, subset.MinExperiments)
	if err != nil {
		return err
	}
	req := graph.Request{
		Graph: graph.Builtin("subset"), Sources: set.Sources(),
		Params: map[string]stage.Params{"subset": {"max_ratio": fmt.Sprint(opts.ratio), "method": opts.method}},
	}
	result, err := makeIfAsked(ctx, s, req, publish.Output{Dir: opts.out, Command: "subset"})
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return cmp.Or(s.PrintPlan(), set.Status(0))
	}
	choice, errChoice := graph.Rows(result, "subset", schema.SubsetChoice)
	targets, errTargets := graph.Rows(result, "subset", schema.SubsetTargets)
	scores, errScores := graph.Rows(result, "subset", schema.SubsetScores)
	if err := errors.Join(errChoice, errTargets, errScores); err != nil {
		return err
	}
	if !choice[0].Exact {
		s.Warn("too many subsets fit the budget to try them all: the search was heuristic, and a better subset may exist")
	}
	err = printSubset(s, choice[0], targets, opts.out)
	var undecided int64
	for _, row := range scores {
		undecided += row.Undecided
	}
	return cmp.Or(err, set.Status(undecided))
}

// makeIfAsked is Make for a result that is published only where out names a folder.
func makeIfAsked(ctx context.Context, s *cli.Session, req graph.Request, out publish.Output) (*graph.Result, error) {
	if out.Dir == "" && !s.Flags.DryRun {
		return s.Run(ctx, req)
	}
	return s.Make(ctx, req, out)
}

func printSubset(s *cli.Session, choice schema.StandIn, targets []schema.StandInTarget, out string) error {
	var chosen []string
	listing := markup.NewTable("Target", "Cost")
	for _, row := range targets {
		if row.Chosen {
			chosen = append(chosen, row.Target)
			listing.Add(row.Target, markup.Money(row.TotalCost))
		}
	}
	if s.Flags.JSON {
		return cli.PrintJSON(s.App, struct {
			Subset []string `json:"subset"`
			schema.StandIn
			Stages graph.Counts `json:"stages"`
		}{chosen, choice, s.Runner.Counts()})
	}

	fixed, search, leftOut := markup.Fixed(4), "exact", "n/a: without one of them, the other experiments allow no choice"
	if !choice.Exact {
		search = "heuristic"
	}
	if choice.LeaveOneOut != nil {
		leftOut = fmt.Sprintf("%s; the same subset is chosen %d of %d times", fixed(*choice.LeaveOneOut), *choice.SameChoice, choice.Experiments)
	}
	fmt.Fprintln(s.Stdout, listing.Terminal())
	fmt.Fprintf(s.Stdout, "Subset:         %d of %s, by %s search\n", len(chosen), markup.Plural(len(targets), "target"), search)
	fmt.Fprintf(s.Stdout, "Cost:           $%s of $%s (%s)\n", fixed(choice.SubsetCost), fixed(choice.FullCost), markup.Percent(choice.SubsetCost/choice.FullCost))
	fmt.Fprintf(s.Stdout, "Correlation:    %s (%s, over %d experiments)\n", fixed(choice.Correlation), choice.Method, choice.Experiments)
	fmt.Fprintf(s.Stdout, "Leave one out:  %s\n", leftOut)
	if out != "" {
		fmt.Fprintln(s.Stdout)
		s.PrintFooter(out)
	}
	return nil
}
