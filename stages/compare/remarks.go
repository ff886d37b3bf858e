package compare

import (
	"fmt"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/metric"
	"assay/internal/stats/inference"
	"assay/schema"
)

// remarks describes a comparison in sentences. Their number and length do not grow with the number of experiments.
func remarks(ranked []*experiment, table []schema.Standing, tests []schema.PairTest) []schema.Remark {
	by := metric.Lead(table...)
	var leading []schema.PairTest
	for _, test := range tests {
		if test.Metric == by.Column {
			leading = append(leading, test)
		}
	}
	var rows []schema.Remark
	add := func(kind schema.RemarkKind, texts ...string) {
		for _, text := range texts {
			if text != "" {
				rows = append(rows, schema.Remark{Kind: kind, Text: text})
			}
		}
	}
	add(schema.RemarkWarning, warnings(ranked)...)
	add(schema.RemarkConclusion, lead(by, table, leading[:len(table)-1]), leading[0].Sentence, tally(by, leading), frontier(by, table))
	add(schema.RemarkConclusion, guessingFloor(ranked))
	add(schema.RemarkMethod, method...)
	return rows
}

var method = []string{
	"Each difference is put to Welch's t-test on the runs' unweighted scores. It counts as supported when its p-value " +
		"stays under 0.05 after Holm's correction for all tested pairs. The 95% intervals are not corrected. " +
		"The tests speak of more runs on these targets, not of other targets.",
	"The runs needed give an 80% chance of settling a difference, if its size and spread are as seen so far. " +
		"From a few runs that is a rough guide.",
	"An experiment has found a truth entry when any of its runs did, which favours experiments with more runs. " +
		"An entry is matched elsewhere when a finding described it but was credited to another entry.",
}

// lead says who has the best mean, and over whom the runs bear that out. tests are those of the first experiment.
func lead(by metric.Metric, table []schema.Standing, tests []schema.PairTest) string {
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
func tally(by metric.Metric, tests []schema.PairTest) string {
	if len(tests) == 1 {
		return ""
	}
	count := map[schema.Support]float64{}
	lostToCorrection := 0
	for _, test := range tests {
		count[test.Support]++
		if test.Support == schema.Unsettled && *test.PValue < inference.Alpha {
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
		{schema.Untestable, "cannot be tested, for having one run or no variance"},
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
