package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/stats/inference"
	"assay/schema"
)

// remarks describes a comparison in sentences. Their number and length do not grow with the number of experiments.
func (c comparison) remarks() []schema.Remark {
	by, steps := metric.Lead(c.standings...), ranking.Steps(c.tests, c.changes)
	var rows []schema.Remark
	add := func(kind schema.RemarkKind, texts ...string) {
		for _, text := range texts {
			if text != "" {
				rows = append(rows, schema.Remark{Kind: kind, Text: text})
			}
		}
	}
	add(schema.RemarkWarning, warnings(c.ranked)...)
	if c.unpaired != "" {
		add(schema.RemarkWarning, "Left out, for being on one side only ("+c.unpaired+").")
	}
	main := steps[0]
	switch {
	case c.sweep != nil:
		add(schema.RemarkWarning, c.sweep.warnings(c.pairs)...)
		add(schema.RemarkConclusion, c.sweep.conclusion(by), main.Sentence, tally(by, steps))
	case c.chosen:
		main = largest(steps)
		add(schema.RemarkConclusion, tally(by, steps), main.Sentence)
	default:
		add(schema.RemarkConclusion, lead(by, c.standings, steps[:len(c.standings)-1]), main.Sentence, tally(by, steps), frontier(by, c.standings))
	}
	add(schema.RemarkConclusion, guessingFloor(c.ranked))
	if c.sweep == nil && (c.chosen || len(steps) == 1) && main.Support != schema.Incomparable {
		standing := func(label string) schema.Standing {
			return c.standings[slices.IndexFunc(c.standings, func(s schema.Standing) bool { return s.Experiment == label })]
		}
		add(schema.RemarkChange, ranking.Line(main.PairTest, standing(main.ExperimentA), standing(main.ExperimentB)))
		add(schema.RemarkChange, main.Entries()...)
	}
	add(schema.RemarkMethod, method(c.tests)...)
	return rows
}

// largest returns the largest step that is supported or, if none is, that compares.
func largest(steps []ranking.Step) ranking.Step {
	weight := map[schema.Support]float64{schema.Supported: 2, schema.Incomparable: -2}
	return slices.MaxFunc(steps, func(a, b ranking.Step) int {
		return cmp.Compare(weight[a.Support]+math.Abs(a.Difference), weight[b.Support]+math.Abs(b.Difference))
	})
}

// method explains the tests that were made.
func method(tests []schema.PairTest) []string {
	texts := []string{"A difference in unweighted scores counts as supported when its p-value stays under 0.05 after Holm's correction " +
		"for all tested pairs. Its interval is as wide as that correction asks, so it excludes 0 just when the difference is supported."}
	explain := func(text string, methods ...inference.Method) {
		if slices.ContainsFunc(tests, func(t schema.PairTest) bool { return slices.Contains(methods, inference.Method(t.Test)) }) {
			texts = append(texts, text)
		}
	}
	explain("Several runs are put to Welch's t-test, with the variance summed over targets, or that of the runs' scores where a run's "+
		"targets share its luck. It speaks of more runs on these targets, not of other targets.", inference.WelchByTarget, inference.WelchByRun)
	explain("Single runs, and runs that do not vary, are paired by target in a permutation test. "+
		"It speaks of other targets like these, and cannot see luck that a whole run shares.", inference.PairedByTarget)
	explain("Two values of a factor are compared in each setting of the other factors that has both, and those differences are put to a t-test. "+
		"An adjusted score is the mean that a value would have over all settings, if effects add up.", inference.PairedByFactors)
	if slices.ContainsFunc(tests, func(t schema.PairTest) bool { return t.RunsNeeded != nil }) {
		texts = append(texts, "The runs needed give an 80% chance of settling a difference, if its size and spread are as seen so far. "+
			"From a few runs that is a rough guide.")
	}
	return append(texts, "An experiment has found a truth entry when any of its runs did, which favours experiments with more runs. "+
		"An entry is matched elsewhere when a finding described it but was credited to another entry.")
}

// lead says who has the best mean, and over whom the runs bear that out. tests are those of the first experiment.
func lead(by metric.Metric, table []schema.Standing, tests []ranking.Step) string {
	top := labels(table, func(s schema.Standing) bool { return s.Rank == 1 })
	mean, _ := by.OfStanding(&table[0])
	best := markup.Percent(mean)
	if len(top) > 1 {
		return fmt.Sprintf("%s share the highest mean %s, %s.", markup.List(top), noun(by), best)
	}
	text := fmt.Sprintf("%s has the highest mean %s, %s.", top[0], noun(by), best)
	if len(tests) == 1 {
		return text
	}
	var behind, open []string
	for _, test := range tests {
		if test.Support == schema.Supported {
			behind = append(behind, test.ExperimentB)
		} else {
			open = append(open, test.ExperimentB)
		}
	}
	switch {
	case len(open) == 0:
		return text + " The runs support its lead over every other experiment."
	case len(behind) == 0:
		return text + " The runs do not establish its lead over any other experiment."
	}
	return fmt.Sprintf("%s The runs support its lead over %s. They do not establish it over %s.", text, markup.List(behind), markup.List(open))
}

// tally counts the differences in the lead by what the runs show.
func tally(by metric.Metric, tests []ranking.Step) string {
	if len(tests) == 1 {
		return ""
	}
	count := map[schema.Support]float64{}
	lostToCorrection := 0
	for _, test := range tests {
		count[test.Support]++
		if test.Support == schema.Unsettled && *test.TestP < inference.Alpha {
			lostToCorrection++
		}
	}
	parts := []string{"the runs support a difference in " + noun(by) + " for " + markup.Count(count[schema.Supported])}
	if count[schema.Supported] == 0 {
		parts[0] = "the runs support a difference in " + noun(by) + " for none"
	}
	for _, rest := range []struct {
		support schema.Support
		words   string
	}{
		{schema.Unsettled, "could differ by chance"},
		{schema.Untestable, "cannot be tested"},
		{schema.Incomparable, "cannot be compared"},
	} {
		if n := count[rest.support]; n > 0 {
			parts = append(parts, markup.Count(n)+" "+rest.words)
		}
	}
	text := fmt.Sprintf("Of %s, %s.", markup.Plural(len(tests), "pair"), strings.Join(parts, "; "))
	if lostToCorrection > 0 {
		text += fmt.Sprintf(" %s would pass a test alone, but not the correction for so many pairs.", markup.Plural(lostToCorrection, "pair"))
	}
	return text
}

func frontier(by metric.Metric, table []schema.Standing) string {
	priced := labels(table, func(s schema.Standing) bool { return s.Frontier != nil })
	unbeaten := labels(table, func(s schema.Standing) bool { return s.Frontier != nil && *s.Frontier })
	switch len(priced) {
	case 0, 1:
		return by.Title + " cannot be weighed against cost: that takes two experiments of known cost."
	case len(table):
		return "Going by the means, unbeaten on " + noun(by) + " and cost together: " + markup.List(unbeaten) + "."
	}
	return "Going by the means, and among those of known cost, unbeaten on " + noun(by) + " and cost together: " + markup.List(unbeaten) + "."
}

func labels(table []schema.Standing, keep func(schema.Standing) bool) (kept []string) {
	for _, row := range table {
		if keep(row) {
			kept = append(kept, row.Experiment)
		}
	}
	return kept
}

func guessingFloor(ranked []*experiment) string {
	floors := make([]floor.Named, len(ranked))
	for i, e := range ranked {
		floors[i] = floor.Named{Experiment: e.label, Floor: floor.Of(e.overall, e.guesses)}
	}
	return floor.Describe(floors)
}
