package compareexport

import (
	"fmt"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

// page is a Markdown document. Its methods take plain text.
type page struct{ strings.Builder }

func (p *page) heading(level int, text string) {
	p.block(strings.Repeat("#", level) + " " + markup.Markdown(text) + "\n")
}

func (p *page) paragraph(text string) { p.block(markup.Markdown(text) + "\n") }

func (p *page) table(t *markup.Table) { p.block(t.Markdown()) }

func (p *page) list(items []string) {
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString("- " + markup.Markdown(item) + "\n")
	}
	p.block(lines.String())
}

func (p *page) block(markdown string) {
	if p.Len() > 0 && markdown != "" {
		p.WriteByte('\n')
	}
	p.WriteString(markdown)
}

// open starts a page with the comparison's warnings, so that no figure is read without them.
func (c *comparison) open(title string) *page {
	p := &page{}
	p.heading(1, title)
	for _, warning := range c.remarksOf(schema.RemarkWarning) {
		p.block("> **Warning.** " + markup.Markdown(warning) + "\n")
	}
	return p
}

func (c *comparison) overview() string {
	p := c.open("Comparison of " + markup.Plural(len(c.standings), "experiment"))
	p.list(c.remarksOf(schema.RemarkConclusion))

	p.heading(2, "Overall")
	p.paragraph("Unweighted means over runs, ± one standard deviation. " + c.judgedBy())
	p.table(c.scoreTable(c.summary, schema.Unweighted))
	p.block("The tests of the leading experiments are in [pairwise_comparison.md](pairwise_comparison.md).\n")

	p.heading(2, "Cost")
	p.table(c.costTable())
	c.subsetSections(p, c.summary)
	return p.String()
}

func (c *comparison) cumulativeOverview() string {
	p := c.open("Mean against cumulative F1")
	p.paragraph("Cumulative scores pool the findings of all an experiment's runs, false positives too. " +
		"Experiments of one run are left out. " + c.judgedBy())
	gains := markup.NewTable("Experiment", "Runs", "Mean F1", "Cumulative F1", "Gain (points)")
	for _, s := range c.standings {
		if s.CumulativeF1 != nil {
			gains.Add(s.Experiment, fmt.Sprint(s.Runs), markup.Percent(s.F1), markup.Percent(*s.CumulativeF1), markup.Points(*s.CumulativeF1-s.F1))
		}
	}
	p.table(gains)
	p.heading(2, "Overall")
	p.table(c.scoreTable(c.cumulative, schema.Unweighted))
	c.subsetSections(p, c.cumulative)
	return p.String()
}

func (c *comparison) subsetSections(p *page, s score.Index) {
	for _, subset := range s.Subsets {
		p.heading(2, "Subset "+subset)
		p.table(c.scoreTable(s, subset))
	}
}

func (c *comparison) scoreTable(s score.Index, scope string) *markup.Table {
	metrics := metric.F1.Before(metric.Rates(metric.Comparison), metric.Counts(metric.Comparison))
	t := markup.NewTable("Experiment", "Runs")
	for _, m := range metrics {
		if m.Column == "duplicates" {
			m.Short = "" // this table spells it out
		}
		t.Header = append(t.Header, m.Heading())
	}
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
		}
	}
	return t
}

func (c *comparison) costTable() *markup.Table {
	t := markup.NewTable("Experiment", "F1", "Cost of a run", "Per true positive", "Duration", "Tokens", "Beaten on F1 and cost by")
	for _, s := range c.standings {
		cost, beatenBy := c.costs[s.Experiment], s.BeatenBy
		switch {
		case s.Frontier == nil:
			beatenBy = markup.Unknown
		case *s.Frontier:
			beatenBy = "none"
		}
		t.Add(s.Experiment, markup.Percent(s.F1), markup.OptionalMeanStd(markup.Money, s.TotalCost, cost.TotalCostStd),
			markup.Optional(markup.Money, cost.CostPerTP), markup.Optional(markup.Duration, cost.DurationSeconds),
			markup.Optional(markup.Count, cost.TotalTokens), beatenBy)
	}
	return t
}
