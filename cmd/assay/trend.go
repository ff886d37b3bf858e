package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/ranking"
	"assay/internal/stats/inference"
	"assay/schema"
)

type trendOptions struct {
	scored.Selection
	flags   cli.Flags
	out, by string
	noPlots bool
}

func newTrendCommand(app *cli.App) *cobra.Command {
	var opts trendOptions
	cmd := &cobra.Command{
		Use:   "trend [EXPERIMENT...] -o OUT",
		Short: "Follow a tool's score and cost over time",
		Long: `Order experiments by the date in their experiment.yaml, and test each against the one before.

With -d their scores are first brought up to date, asking no model. Without it, the tables that
evaluate left are read. Only the output folder is written to.`,
		Example: `  assay trend -p experiments -o trend
  assay trend -p nightly --by agent -o trend`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Dirs = args; len(args) < 2 && opts.Parent == "" {
				return cli.Give(cmd, "two or more experiments, or a folder of them with -p")
			}
			if opts.out == "" {
				return errors.New("-o OUT is required: the folder for the trend")
			}
			session, err := app.Session(opts.flags)
			if err != nil {
				return err
			}
			return runTrend(cmd.Context(), session, opts)
		},
	}
	opts.Bind(cmd)
	cmd.Flags().StringVarP(&opts.out, "output-dir", "o", "", "the output `folder` (required)")
	cmd.Flags().StringVar(&opts.by, "by", "", "follow each value of this `factor` on a line of its own")
	cmd.Flags().BoolVar(&opts.noPlots, "no-plots", false, "draw the plot only on the page")
	opts.flags.Bind(cmd)
	return cmd
}

func runTrend(ctx context.Context, s *cli.Session, opts trendOptions) error {
	if err := refuseTakenFolder(opts.out, "trend"); err != nil {
		return err
	}
	set, err := opts.Load(ctx, s, 2)
	if err != nil {
		return err
	}
	if err := set.ReadFactors(ctx, s); err != nil {
		return err
	}
	order, pairs, err := set.ByDate(s.App, opts.by)
	if err != nil {
		return err
	}
	result, err := s.Make(ctx, graph.Request{Graph: graph.Builtin("trend"), Sources: set.Sources(), Params: map[string]stage.Params{
		"compare":    {"pairs": jsonParam(pairs)},
		"trend":      {"order": jsonParam(order)},
		"trend-page": {"pages": jsonParam(set.Pages(opts.out)), "plots": fmt.Sprint(!opts.noPlots)},
	}}, publish.Output{Dir: opts.out, Command: "trend"})
	if err != nil {
		return err
	}
	if s.Flags.DryRun {
		return cmp.Or(s.PrintPlan(), set.Status(0))
	}
	c, errComparison := readComparison(result)
	points, errPoints := graph.Rows(result, "trend", schema.Trend)
	if err := errors.Join(errComparison, errPoints); err != nil {
		return err
	}
	steps := ranking.Steps(c.tests, c.changes)
	if c.warn(s.App); s.Flags.JSON {
		err = cli.PrintJSON(s.App, struct {
			Trend   []schema.TrendPoint `json:"trend"`
			Changes []ranking.Step      `json:"changes"`
			Remarks []schema.Remark     `json:"remarks"`
			Stages  graph.Counts        `json:"stages"`
		}{points, steps, c.remarks, s.Runner.Counts()})
	} else {
		printTrend(s, points, steps)
		s.PrintReport(opts.out, "report.html")
	}
	return cmp.Or(err, set.Status(c.undecided()))
}

// printTrend prints the latest points, and the latest steps that are supported.
func printTrend(s *cli.Session, points []schema.TrendPoint, steps []ranking.Step) {
	const mostSteps = 3
	byDate := slices.Clone(points)
	slices.SortStableFunc(byDate, func(a, b schema.TrendPoint) int { return a.Date.Compare(b.Date) })
	earlier := max(0, len(byDate)-screenRows+mostSteps)
	if earlier > 0 {
		fmt.Fprintf(s.Stdout, "The latest of %d experiments; the report has all.\n", len(points))
	}
	printRows(s, ranking.Trend(byDate[earlier:]), screenRows)

	lines := []string{ranking.TrendSummary(points)}
	alone := slices.DeleteFunc(slices.Clone(steps), func(step ranking.Step) bool {
		return step.Support != schema.Unsettled || *step.TestP >= inference.Alpha
	})
	if len(alone) > 0 {
		lines = append(lines, markup.Plural(len(alone), "step")+" would pass a test alone, but not the correction for so many.")
	}
	supported := slices.DeleteFunc(byDate, func(p schema.TrendPoint) bool { return p.Support != schema.Supported })
	for _, p := range supported[max(0, len(supported)-mostSteps):] {
		lines = append(lines, ranking.Date(p)+": "+p.Sentence)
		step := steps[slices.IndexFunc(steps, func(step ranking.Step) bool { return step.ExperimentA == p.Experiment })]
		for _, line := range step.Entries() {
			lines = append(lines, "  "+line)
		}
	}
	printLines(s, lines)
}
