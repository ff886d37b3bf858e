package compareexport

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/scoring/score"
	"assay/schema"
)

// open starts a document with the comparison's warnings, so that no figure is read without them.
func (c *comparison) open(title string) *markup.Document {
	doc := markup.NewDocument(title)
	for _, warning := range c.remarksOf(schema.RemarkWarning) {
		doc.Raw("> **Warning.** " + markup.Markdown(warning))
	}
	return doc
}

func (c *comparison) overview() string {
	doc := c.open("Comparison of " + markup.Plural(len(c.standings), "experiment"))
	for _, text := range c.remarksOf(schema.RemarkChange) {
		doc.Paragraph(text)
	}
	doc.List(c.remarksOf(schema.RemarkConclusion))
	if len(c.groups) > 0 {
		doc.Section("By "+c.groups[0].Factor, c.ranking())
	}

	doc.Heading(2, "Overall")
	doc.Paragraph("Unweighted means over runs, ± one standard deviation. " + c.judgedBy())
	doc.Table(c.scoreTable(c.summary, schema.Unweighted))
	doc.Raw("The tests of the leading experiments are in [pairwise_comparison.md](pairwise_comparison.md).")

	doc.Section("Cost", c.costTable())
	c.subsetSections(doc, c.summary)
	return doc.Markdown()
}

func (c *comparison) cumulativeOverview() string {
	doc := c.open("Mean against cumulative F1")
	doc.Paragraph("Cumulative scores pool the findings of all an experiment's runs, false positives too. " +
		"Experiments of one run are left out. " + c.judgedBy())
	gains := markup.NewTable("Experiment", "Runs", "Mean F1", "Cumulative F1", "Gain (points)")
	for _, s := range c.standings {
		if s.CumulativeF1 != nil {
			gains.Add(s.Experiment, fmt.Sprint(s.Runs), markup.Percent(s.F1), markup.Percent(*s.CumulativeF1), markup.Points(*s.CumulativeF1-s.F1))
		}
	}
	doc.Table(gains)
	doc.Section("Overall", c.scoreTable(c.cumulative, schema.Unweighted))
	c.subsetSections(doc, c.cumulative)
	return doc.Markdown()
}

func (c *comparison) subsetSections(doc *markup.Document, s score.Index) {
	for _, subset := range s.Subsets {
		doc.Section("Subset "+subset, c.scoreTable(s, subset))
	}
}

func (c *comparison) scoreTable(s score.Index, scope string) *markup.Table {
	metrics := metric.Lead(c.standings...).Before(metric.Rates(metric.Comparison), metric.Counts(metric.Comparison))
	t := markup.NewTable("Experiment", "Runs")
	for _, m := range metrics {
		if m.Column == "duplicates" {
			m.Short = "" // this table spells it out
		}
		t.Header = append(t.Header, m.Heading())
	}
	var marks []string
	for _, standing := range c.standings {
		if r, ok := s.At(standing.Experiment, scope); ok {
			cells := []string{r.Experiment, fmt.Sprint(standing.Runs)}
			for _, m := range metrics {
				mean, std := m.MeanStd(&r.Scores, &r.Spread)
				if !m.Rate {
					std = 0
				}
				cells = append(cells, m.Text(mean, std))
			}
			t.Add(cells...)
			marks = append(marks, standing.DiffersIn)
		}
	}
	return ranking.Marked(t, marks)
}

func (c *comparison) costTable() *markup.Table {
	lead := metric.Lead(c.standings...)
	t := markup.NewTable("Experiment", lead.Title, "Cost of a run", "Per true positive", "Duration", "Tokens", "Beaten on "+lead.Title+" and cost by")
	for _, s := range c.standings {
		cost, beatenBy := c.costs[s.Experiment], s.BeatenBy
		switch {
		case s.Frontier == nil:
			beatenBy = markup.Unknown
		case *s.Frontier:
			beatenBy = "none"
		}
		mean, _ := lead.OfStanding(&s)
		t.Add(s.Experiment, markup.Percent(mean), markup.OptionalMeanStd(markup.Money, s.TotalCost, cost.TotalCostStd),
			markup.Optional(markup.Money, cost.CostPerTP), markup.Optional(markup.Duration, cost.DurationSeconds),
			markup.Optional(markup.Count, cost.TotalTokens), beatenBy)
	}
	return t
}
