package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/render/markup"
	"assay/internal/scoring/matchstats"
	"assay/schema"
)

func newAnalyzeCommand(app *cli.App) *cobra.Command {
	var flags cli.Flags
	selection := scored.Selection{Publishing: true}
	cmd := &cobra.Command{
		Use:   "analyze [EXPERIMENT]",
		Short: "List duplicates, false positives and the truth that nothing matched",
		Long: `List an experiment's duplicates and false positives, and the truth entries that nothing matched,
over all its runs. With -p, also gather them over all the experiments in a folder.`,
		Example: "  assay analyze experiments/my-agent -d dataset.yaml\n  assay analyze -p experiments -d dataset.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if selection.Dirs = args; len(args) > 1 || (len(args) == 1) == (selection.Parent != "") {
				return cli.Give(cmd, "one EXPERIMENT, or a folder of them with -p")
			}
			session, err := app.Session(flags)
			if err != nil {
				return err
			}
			return runAnalyze(cmd.Context(), session, selection)
		},
	}
	selection.Bind(cmd)
	cmd.Flags().StringVarP(&selection.Out, "output-dir", "o", "", "the output `folder`, as for evaluate (default: EXPERIMENT/evaluation_outputs)")
	flags.Bind(cmd)
	return cmd
}

// analysis is what analyze prints of an experiment. Counts are sums over its runs.
type analysis struct {
	Name           string `json:"name"`
	Judge          string `json:"judge"`
	Runs           int64  `json:"n_runs"`
	Undecided      int64  `json:"undecided"`
	Duplicates     int    `json:"duplicates"`
	FalsePositives int    `json:"false_positives"`
	Entries        int    `json:"total_gt"`
	Unmatched      int    `json:"unmatched_gt"`
}

func runAnalyze(ctx context.Context, s *cli.Session, selection scored.Selection) error {
	set, err := selection.Load(ctx, s, 1)
	if err != nil {
		return err
	}
	var analyses []analysis
	var undecided int64
	for _, e := range set.Experiments {
		row, err := analyzeOne(ctx, s, e)
		if err != nil {
			return err
		}
		analyses, undecided = append(analyses, row), undecided+row.Undecided
	}
	out := set.Experiments[0].Out
	files := filepath.Join(out, "analysis")
	if selection.Parent != "" {
		out = filepath.Join(cmp.Or(selection.Out, selection.Parent), "aggregated_analysis")
		files = out
		batch := *graph.Builtin("analyze")
		batch.Publish = []graph.Ref{"analyze-batch"}
		if _, err := s.Make(ctx, graph.Request{Graph: &batch, Sources: set.Sources()}, publish.Output{Dir: out, Command: "analyze"}); err != nil {
			return err
		}
	}

	switch {
	case s.Flags.DryRun:
		err = s.PrintPlan()
	case s.Flags.JSON:
		err = cli.PrintJSON(s.App, struct {
			Experiments []analysis   `json:"experiments"`
			Stages      graph.Counts `json:"stages"`
		}{analyses, s.Runner.Counts()})
	default:
		counts := markup.NewTable("Experiment", "Judge", "Runs", "Duplicates", "False positives", "Entries", "Never matched")
		for _, a := range analyses {
			counts.Add(a.Name, a.Judge, fmt.Sprint(a.Runs), fmt.Sprint(a.Duplicates), fmt.Sprint(a.FalsePositives), fmt.Sprint(a.Entries), fmt.Sprint(a.Unmatched))
		}
		fmt.Fprintf(s.Stdout, "%s\nFiles:   %s\n", counts.Terminal(), markup.Terminal(files))
		s.PrintFooter(out)
	}
	return cmp.Or(err, set.Status(undecided))
}

func analyzeOne(ctx context.Context, s *cli.Session, e *scored.Experiment) (analysis, error) {
	req := graph.Request{Graph: graph.Builtin("analyze"), Sources: []graph.Source{e.Source()}, Only: []string{"analyze"}}
	result, err := s.Make(ctx, req, publish.Output{Dir: e.Out, Command: "analyze"})
	if err != nil || s.Flags.DryRun {
		return analysis{}, err
	}
	overall, errOverall := e.Overall(s.App)
	findings, errFindings := graph.Rows(result, "analyze", schema.Unassigned)
	matches, errMatches := graph.Rows(result, "analyze", schema.EntryMatches)

	truth := matchstats.Of(nil, matches)
	row := analysis{Name: e.Label, Judge: overall.Judge, Runs: overall.Runs, Undecided: overall.Undecided, Entries: truth.Entries, Unmatched: len(truth.Unmatched)}
	for _, finding := range findings {
		if finding.Outcome == schema.OutcomeDuplicate {
			row.Duplicates++
		} else {
			row.FalsePositives++
		}
	}
	return row, errors.Join(errOverall, errFindings, errMatches)
}
