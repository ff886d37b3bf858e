package main

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/render/markup"
	"assay/internal/scoring/score"
)

// printFlags prints an experiment on a benchmark of flags.
func printFlags(s *cli.Session, o *evaluate.Outcome) {
	overall := o.Overall()
	fmt.Fprintf(s.Stdout, "%s: %s, solving %s of %s targets on average\n\n", markup.Terminal(o.Name), markup.Plural(overall.Runs, "run"),
		markup.Count(overall.TruePositives), markup.Count(overall.TruePositives+overall.FalseNegatives))
	fmt.Fprintln(s.Stdout, score.PassTable(o.Repeats).Terminal())
	s.PrintReport(o.Out, "report.html")
}

func printFlagRanking(s *cli.Session, scored []*evaluate.Outcome) {
	slices.SortStableFunc(scored, func(a, b *evaluate.Outcome) int { return cmp.Compare(b.Overall().Recall, a.Overall().Recall) })
	t := markup.NewTable("Experiment", "Runs", "Solved (pass@1)", "By any run", "By all runs", "Cost per solved target", "Failed")
	for _, o := range scored {
		if len(o.Repeats) == 0 { // a user's graph may lack the step
			continue
		}
		overall, all := o.Overall(), o.Repeats[len(o.Repeats)-1]
		t.Add(o.Name, fmt.Sprint(overall.Runs), markup.MeanStd(markup.Percent, overall.Recall, overall.RecallStd), markup.Optional(markup.Percent, all.PassAtK),
			markup.Optional(markup.Percent, all.PassAllK), markup.Optional(markup.Money, o.Repeats[0].CostPerSolved), fmt.Sprint(overall.Failed()))
	}
	fmt.Fprintln(s.Stdout, t.Terminal())
}
