package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/sys/fault"
	"assay/schema"
)

type compareOptions struct {
	scored.Selection
	flags   cli.Flags
	out     string
	noPlots bool
}

func newCompareCommand(app *cli.App) *cobra.Command {
	var opts compareOptions
	cmd := &cobra.Command{
		Use:   "compare [EXPERIMENT...]",
		Short: "Rank experiments, and test whether their differences are real",
		Long: `Rank experiments by F1 or the dataset's rank_by, set it against their cost, and test whether their differences are real.

With -d their scores are first brought up to date, asking no model. Without it, the tables that
evaluate left are read. Only the output folder is written to.`,
		Example: `  assay compare experiments/old experiments/new -d dataset.yaml -o comparison
  assay compare -p experiments -o comparison`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Dirs = args; len(args) < 2 && opts.Parent == "" {
				return errors.New("give two or more experiments, or a folder of them with -p; see `assay compare --help`")
			}
			if opts.out == "" {
				return errors.New("-o OUT is required: the folder for the comparison")
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			return runCompare(cmd.Context(), session, opts)
		},
	}
	opts.Bind(cmd)
	cmd.Flags().StringVarP(&opts.out, "output-dir", "o", "", "the output `folder`")
	cmd.Flags().BoolVar(&opts.noPlots, "no-plots", false, "draw no plots")
	opts.flags.Bind(cmd)
	return cmd
}

func runCompare(ctx context.Context, s *cli.Session, opts compareOptions) error {
	set, result, err := makeComparison(ctx, s, opts)
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return cmp.Or(s.PrintPlan(), set.Status(0))
	}
	standings, errStandings := graph.Rows(result, "compare", schema.Standings)
	remarks, errRemarks := graph.Rows(result, "compare", schema.Remarks)
	if err := errors.Join(errStandings, errRemarks); err != nil {
		return err
	}
	for _, remark := range remarks {
		if remark.Kind == schema.RemarkWarning {
			s.Warn("%s", remark.Text)
		}
	}
	if s.Flags.JSON {
		err = printComparisonJSON(s, result, standings, remarks)
	} else {
		printComparison(s, standings, remarks, opts.out)
	}
	var undecided int64
	for _, row := range standings {
		undecided += row.Undecided
	}
	return cmp.Or(err, set.Status(undecided))
}

func makeComparison(ctx context.Context, s *cli.Session, opts compareOptions) (*scored.Set, *graph.Result, error) {
	// The comparison has tables of the same names as an evaluation's, and would take their place.
	last, _ := publish.Peek(opts.out)
	if _, taken := last.Commands[evaluate.Command]; taken {
		return nil, nil, fault.At(opts.out, 0, "holds an experiment's own results; choose another folder with -o")
	}
	set, err := opts.Load(ctx, s, 2)
	if err != nil {
		return nil, nil, err
	}
	pages, err := json.Marshal(set.Pages(opts.out))
	if err != nil {
		return nil, nil, err
	}
	req := graph.Request{Graph: graph.Builtin("compare"), Sources: set.Sources(), Params: map[string]stage.Params{"compare-page": {"pages": string(pages)}}}
	if opts.noPlots {
		req.Skip = []string{"compare-plots"}
	}
	result, err := s.Make(ctx, req, publish.Output{Dir: opts.out, Command: "compare"})
	return set, result, err
}

func printComparison(s *cli.Session, standings []schema.Standing, remarks []schema.Remark, out string) {
	const most = 20
	lead := metric.Lead(standings...)
	rates := lead.Before(metric.Rates(metric.Terminal))
	header := []string{"Rank", "Experiment", "Judge", "Runs"}
	for _, m := range rates {
		header = append(header, m.Heading())
	}
	ranking := markup.NewTable(append(header, "Cost")...)
	for _, row := range standings[:min(most, len(standings))] {
		cells := []string{fmt.Sprint(row.Rank), row.Experiment, row.Judge, fmt.Sprint(row.Runs)}
		for _, m := range rates {
			mean, std := m.OfStanding(&row)
			if m != lead {
				std = 0
			}
			cells = append(cells, m.Text(mean, std))
		}
		ranking.Add(append(cells, markup.Optional(markup.Money, row.TotalCost))...)
	}
	fmt.Fprint(s.Stdout, ranking.Terminal())
	if len(standings) > most {
		fmt.Fprintf(s.Stdout, "and %d more, in the report\n", len(standings)-most)
	}
	fmt.Fprintln(s.Stdout)
	for _, remark := range remarks {
		if remark.Kind == schema.RemarkConclusion {
			fmt.Fprintln(s.Stdout, markup.Terminal(remark.Text))
		}
	}
	fmt.Fprintln(s.Stdout)
	s.PrintFooter(out)
	fmt.Fprintf(s.Stdout, "Open:    %s\n", markup.Terminal(filepath.Join(out, "report.html")))
}

func printComparisonJSON(s *cli.Session, result *graph.Result, standings []schema.Standing, remarks []schema.Remark) error {
	tests, err := graph.Rows(result, "compare", schema.Pairwise)
	if err != nil {
		return err
	}
	leaders := standings[:min(schema.Leaders, len(standings))]
	// A ranks above B, so both lead when B does.
	tests = slices.DeleteFunc(tests, func(test schema.PairTest) bool {
		return !slices.ContainsFunc(leaders, func(leader schema.Standing) bool { return leader.Experiment == test.ExperimentB })
	})
	return cli.PrintJSON(s.App, struct {
		Experiments []schema.Standing `json:"experiments"`
		Pairwise    []schema.PairTest `json:"pairwise"`
		Remarks     []schema.Remark   `json:"remarks"`
		Stages      graph.Counts      `json:"stages"`
	}{standings, tests, remarks, s.Runner.Counts()})
}
