// Package ranking lays out a comparison's tables for people, once for the terminal, Markdown and LaTeX.
package ranking

import (
	"fmt"
	"math"
	"slices"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// Experiments is the ranking of the experiments.
func Experiments(standings []schema.Standing) *markup.Table {
	lead := metric.Lead(standings...)
	rates := lead.Before(metric.Rates(metric.Terminal))
	t := markup.NewTable("Rank", "Experiment", "Judge", "Runs")
	for _, m := range rates {
		t.Header = append(t.Header, m.Heading())
	}
	t.Header = append(t.Header, "Cost")
	var marks []string
	for _, row := range standings {
		cells := []string{fmt.Sprint(row.Rank), row.Experiment, row.Judge, fmt.Sprint(row.Runs)}
		for _, m := range rates {
			mean, std := m.OfStanding(&row)
			if m != lead {
				std = 0
			}
			cells = append(cells, m.Text(mean, std))
		}
		t.Add(append(cells, markup.Optional(markup.Money, row.TotalCost))...)
		marks = append(marks, row.DiffersIn)
	}
	return Marked(t, marks)
}

// Groups is the ranking of a factor's values. It has the adjusted score only where the design is unbalanced.
func Groups(groups []schema.Group) *markup.Table {
	lead := metric.Named(groups[0].Metric)
	unbalanced := GroupsNote(groups) != ""
	t := markup.NewTable("Rank", groups[0].Factor, "Experiments")
	if unbalanced {
		t.Header = append(t.Header, "Adjusted "+lead.Title)
	}
	t.Header = append(t.Header, "Mean "+lead.Title, "Precision", "Recall", "Cost")
	var marks []string
	for _, g := range groups {
		cells := []string{fmt.Sprint(g.Rank), g.Value, fmt.Sprint(g.Experiments)}
		if unbalanced {
			cells = append(cells, markup.Percent(g.Adjusted))
		}
		t.Add(append(cells, markup.Percent(g.Score), markup.Percent(g.Precision), markup.Percent(g.Recall), markup.Optional(markup.Money, g.TotalCost))...)
		marks = append(marks, g.DiffersIn)
	}
	return Marked(t, marks)
}

// GroupsNote says how to read the Groups of an unbalanced design. It is "" for a balanced one.
func GroupsNote(groups []schema.Group) string {
	if !slices.ContainsFunc(groups, func(g schema.Group) bool { return math.Abs(g.Adjusted-g.Score) > 1e-6 }) {
		return ""
	}
	return "The values were not all tried in the same settings. The adjusted score allows for that; the other columns, cost too, are plain means and do not."
}

// Marked adds a column that says which rows do not compare with the others, if any does not.
func Marked(t *markup.Table, differsIn []string) *markup.Table {
	if slices.ContainsFunc(differsIn, func(mark string) bool { return mark != "" }) {
		t.Header = append(t.Header, "Differs in")
		for i, mark := range differsIn {
			t.Rows[i] = append(t.Rows[i], mark)
		}
	}
	return t
}

// Change writes a difference in points, with the interval that agrees with its verdict: "+6.5 (2.1 to 10.9)".
func Change(difference float64, low, high *float64, unit string) string {
	text := markup.Fixed(1)(100 * difference)
	if difference > 0 && text != "0.0" {
		text = "+" + text
	}
	text += unit
	if low == nil || high == nil {
		return text
	}
	return fmt.Sprintf("%s (%s to %s)", text, intervalEnd(*low), intervalEnd(*high))
}

// intervalEnd has one decimal, or as many as tell a value from 0: that is what an interval is read for.
func intervalEnd(difference float64) string {
	decimals := 1
	for size := 100 * math.Abs(difference); size > 1e-6 && size < 0.05; size *= 10 {
		decimals++
	}
	return markup.Fixed(decimals)(100 * difference)
}

// Featured picks the tests that reports show in full: all of them where pairs were chosen, else those among the leaders.
func Featured(tests []schema.PairTest, standings []schema.Standing, groups []schema.Group) []schema.PairTest {
	pairs := 0
	for _, test := range tests {
		if test.Metric == tests[0].Metric {
			pairs++
		}
	}
	if pairs < len(standings) {
		return tests
	}
	var names []string
	for _, g := range groups {
		names = append(names, g.Value)
	}
	if len(groups) == 0 {
		for _, s := range standings {
			names = append(names, s.Experiment)
		}
	}
	names = names[:min(schema.Leaders, len(names))]
	var featured []schema.PairTest
	for _, test := range tests {
		if slices.Contains(names, test.ExperimentA) && slices.Contains(names, test.ExperimentB) {
			featured = append(featured, test)
		}
	}
	return featured
}
