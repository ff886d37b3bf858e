package ranking

import (
	"fmt"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// Step is an experiment set against another, on the metric that ranks.
type Step struct {
	schema.PairTest
	Gained []schema.EntryChange `json:"gained"`
	Lost   []schema.EntryChange `json:"lost"`
}

// Steps joins each pair's first test, which is of the metric that ranks, with its entries.
func Steps(tests []schema.PairTest, changes []schema.EntryChange) (steps []Step) {
	type pair struct{ a, b string }
	place := map[pair]int{}
	for _, test := range tests {
		if test.Metric == tests[0].Metric {
			place[pair{test.ExperimentA, test.ExperimentB}] = len(steps)
			steps = append(steps, Step{PairTest: test})
		}
	}
	for _, change := range changes {
		switch i, known := place[pair{change.ExperimentA, change.ExperimentB}]; {
		case known && change.Change == schema.Gained:
			steps[i].Gained = append(steps[i].Gained, change)
		case known:
			steps[i].Lost = append(steps[i].Lost, change)
		}
	}
	return steps
}

// StepTable has a line for each step. Between a factor's values, no entries are counted.
func StepTable(steps []Step, groups []schema.Group) *markup.Table {
	t := markup.NewTable("Experiment", "Against", metric.Named(steps[0].Metric).Title+" change, points", "Support", "Gained", "Lost")
	if len(groups) > 0 {
		t.Header = []string{groups[0].Factor, "Against", metric.Named(steps[0].Metric).Title + " difference, points", "Support"}
	}
	for _, s := range steps {
		t.Add(s.ExperimentA, s.ExperimentB, Change(s.Difference, s.TestLow, s.TestHigh, ""), string(s.Support), fmt.Sprint(len(s.Gained)), fmt.Sprint(len(s.Lost)))
	}
	return t
}

// Line says in plain words what became of a, set against b: "v2 finds more than v1: F1 +6.5 points (2.1 to 10.9), at 1.6 times the cost."
func Line(test schema.PairTest, a, b schema.Standing) string {
	var verdict string
	switch found := a.TruePositives - b.TruePositives; {
	case test.Support == schema.Incomparable:
		return test.Sentence
	case test.Support == schema.Untestable:
		verdict = "cannot be tested against"
	case test.Support == schema.Unsettled:
		verdict = "cannot be told from"
	case test.Difference > 0 && found > 0:
		verdict = "finds more than"
	case test.Difference > 0:
		verdict = "is more precise than"
	case found < 0:
		verdict = "finds less than"
	default:
		verdict = "is less precise than"
	}
	change := Change(test.Difference, test.TestLow, test.TestHigh, " points")
	line := fmt.Sprintf("%s %s %s: %s %s", a.Experiment, verdict, b.Experiment, metric.Named(test.Metric).Title, change)
	if a.TotalCost != nil && b.TotalCost != nil && *a.TotalCost > 0 && *b.TotalCost > 0 {
		switch ratio := *a.TotalCost / *b.TotalCost; {
		case ratio >= 1.05:
			line += fmt.Sprintf(", at %s times the cost", markup.Count(ratio))
		case ratio > 0.95:
			line += ", at about the same cost"
		default:
			line += fmt.Sprintf(", at %.2g%% of the cost", 100*ratio)
		}
	}
	if a.Runs != b.Runs {
		line += fmt.Sprintf(", from %s against %d", markup.Plural(a.Runs, "run"), b.Runs)
	}
	return line + "."
}

// Entries says what a step gained and lost, a line each.
func (s Step) Entries() (lines []string) {
	const most = 3
	list := func(verb string, changes []schema.EntryChange) {
		var names []string
		for _, change := range changes {
			names = append(names, fmt.Sprintf("%s (%s)", change.Name, change.Target))
		}
		if names != nil {
			lines = append(lines, fmt.Sprintf("%s %d: %s.", verb, len(changes), strings.Join(markup.First(most, names), "; ")))
		}
	}
	list("Gained", s.Gained)
	list("Lost", s.Lost)
	return lines
}
