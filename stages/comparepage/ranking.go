package comparepage

import (
	"fmt"
	"math"
	"net/url"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/render/chart"
	"assay/internal/render/frontier"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/internal/stats/column"
	"assay/schema"
)

// The kinds of entry, as pairs.js names them, that A found and that A missed.
const (
	foundByA  = "only-a,both"
	missedByA = "only-b,neither"
)

// pairLink leads to two experiments head to head. They are given by their places in the standings.
func pairLink(a, b int, target, show string) string {
	return fmt.Sprintf("#pairs?a=%d&b=%d&target=%s&show=%s", a, b, url.QueryEscape(target), show)
}

// link sets an experiment against the leader, and the leader against the second.
func (c comparison) link(experiment, target, show string) string {
	place := c.place[experiment]
	if place == 0 {
		return pairLink(0, 1, target, show)
	}
	return pairLink(place, 0, target, show)
}

func (c comparison) nameColumn() webpage.Column[schema.Standing] {
	return webpage.Col("Experiment", func(s schema.Standing) webpage.Cell {
		return webpage.Name(s.Experiment, c.link(s.Experiment, "", ""))
	})
}

func plain(title string, text func(schema.Standing) string) webpage.Column[schema.Standing] {
	return webpage.Col(title, func(s schema.Standing) webpage.Cell { return webpage.Cell{Text: text(s)} })
}

// evidence has the kinds of entry behind the metrics that the page has evidence for.
var evidence = map[string]string{"f1_score": "", "recall": "", "true_positives": foundByA, "false_negatives": missedByA}

func (c comparison) metricColumn(m metric.Metric) webpage.Column[schema.Standing] {
	return webpage.Col(m.Title, func(s schema.Standing) webpage.Cell {
		mean, std := m.OfStanding(&s)
		cell := webpage.Cell{Text: m.Text(mean, std)}
		if show, ok := evidence[m.Column]; ok {
			cell.Link = c.link(s.Experiment, "", show)
		}
		if m == metric.F1 {
			cell.Bar = &webpage.Bar{Rate: mean}
			if !math.IsNaN(std) {
				cell.Bar.Spread = std
			}
		}
		return cell
	})
}

func (c comparison) ranking() g.Group {
	type standing = schema.Standing
	columns := []webpage.Column[standing]{plain("Rank", func(s standing) string { return fmt.Sprint(s.Rank) }), c.nameColumn()}
	for _, m := range metric.F1.Before(metric.Rates(metric.Ranking), metric.Counts(metric.Ranking)) {
		columns = append(columns, c.metricColumn(m))
	}
	columns = append(columns,
		plain("Runs", func(s standing) string { return fmt.Sprint(s.Runs) }),
		plain("Cost of a run", func(s standing) string { return markup.Optional(markup.Money, s.TotalCost) }))
	if len(c.judges()) > 1 {
		columns = append(columns, webpage.Col("Judge", func(s standing) webpage.Cell { return webpage.Name(s.Judge, "") }))
	}
	return g.Group{
		g.Map(c.remarksOf(schema.RemarkConclusion), func(text string) g.Node { return h.P(webpage.Text(text)) }),
		webpage.Table(schema.Standings.Name, c.standings, columns...),
		webpage.Note("Unweighted means over runs, ± one standard deviation. " +
			"An experiment's own report.html lists its false positives and the judge's reasons."),
	}
}

func (c comparison) frontier() g.Group {
	plot, hasCost := frontier.Plot(c.standings)
	if !hasCost {
		return g.Group{webpage.Note("No experiment reported the cost of all its targets.")}
	}
	return g.Group{
		g.Raw(chart.Figure{Panels: []chart.Panel{plot}}.SVG()),
		webpage.Note("The frontier goes by the means alone: a lead that the runs do not support may not hold."),
	}
}

func (c comparison) targetNames() []string {
	return column.Distinct(c.targets, func(t schema.TargetStanding) string { return t.Target })
}

// byTarget has a table for every few targets, so that it fits a sheet of paper.
func (c comparison) byTarget() g.Group {
	const perTable, maxCells = 3, 5000
	scores := map[[2]string]*schema.TargetStanding{}
	for i, t := range c.targets {
		scores[[2]string{t.Experiment, t.Target}] = &c.targets[i]
	}
	names := c.targetNames()
	shown := min(len(names), max(perTable, maxCells/max(len(c.standings), 1)))
	var tables g.Group
	for some := range slices.Chunk(names[:shown], perTable) {
		columns := []webpage.Column[schema.Standing]{c.nameColumn()}
		for _, target := range some {
			columns = append(columns, webpage.Col(target, func(s schema.Standing) webpage.Cell {
				t := scores[[2]string{s.Experiment, target}]
				if t == nil {
					return webpage.Name(markup.Unknown, "")
				}
				cell := webpage.Cell{Text: markup.MeanStd(markup.Percent, t.F1, t.F1Std), Link: c.link(s.Experiment, target, "")}
				cell.Bar = &webpage.Bar{Rate: t.F1, Spread: t.F1Std}
				if t.MissingRuns > 0 {
					cell.Text += fmt.Sprintf(" (%d missing)", t.MissingRuns)
				}
				return cell
			}))
		}
		tables = append(tables, webpage.Table(schema.TargetStandings.Name, c.standings, columns...))
	}
	if shown < len(names) {
		tables = append(tables, webpage.Note(fmt.Sprintf("These are the first %d of %d targets. All are in tables/target_standings.parquet.", shown, len(names))))
	}
	if shown*len(c.standings) > 100 {
		return g.Group{webpage.Folded("F1 on each target", tables)}
	}
	return g.Group{webpage.Note("F1 on each target."), tables}
}
