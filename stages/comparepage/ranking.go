package comparepage

import (
	"fmt"
	"math"
	"slices"

	g "maragu.dev/gomponents"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/frontier"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/stats/column"
	"assay/schema"
)

// pairLink leads to two experiments head to head. They are given by their places in the standings, and linked by name.
func (c comparison) pairLink(a, b int, target string) string {
	return webpage.Link("pairs", "a", c.standings[a].Experiment, "b", c.standings[b].Experiment, "target", target)
}

// rivalLink sets an experiment against the leader, and the leader against the second.
func (c comparison) rivalLink(experiment, target string) string {
	if place := c.place[experiment]; place > 0 {
		return c.pairLink(place, 0, target)
	}
	return c.pairLink(0, min(1, len(c.standings)-1), target)
}

// pageLink leads to a place in an experiment's own page, if that is there.
func (c comparison) pageLink(experiment, link string) string {
	return webpage.PageLink(c.pages[experiment], link)
}

func (c comparison) nameColumn() webpage.Column[schema.Standing] {
	return webpage.Col("Experiment", func(s schema.Standing) webpage.Cell { return webpage.Name(s.Experiment, c.pageLink(s.Experiment, "")) })
}

func plain(title string, text func(schema.Standing) string) webpage.Column[schema.Standing] {
	return webpage.Col(title, func(s schema.Standing) webpage.Cell { return webpage.Cell{Text: text(s)} })
}

func (c comparison) metricColumn(m metric.Metric) webpage.Column[schema.Standing] {
	return webpage.Col(m.Title, func(s schema.Standing) webpage.Cell {
		mean, std := m.OfStanding(&s)
		if m != c.lead {
			std = 0
		}
		cell := webpage.Cell{Text: m.Text(mean, std)}
		if evidence := m.Evidence(s.Scoring); evidence != nil {
			cell.Link = c.pageLink(s.Experiment, webpage.Link("findings", evidence...))
		}
		if m == c.lead {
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
	columns := []webpage.Column[standing]{
		plain("#", func(s standing) string { return fmt.Sprint(s.Rank) }), c.nameColumn(), c.metricColumn(c.lead),
		plain("Cost of a run", func(s standing) string { return markup.Optional(markup.Money, s.TotalCost) }),
	}
	for _, m := range c.lead.Before(metric.Rates(metric.Ranking), metric.Counts(metric.Ranking))[1:] {
		columns = append(columns, c.metricColumn(m))
	}
	if slices.ContainsFunc(c.standings, func(s standing) bool { return s.GuessF1 != nil }) {
		columns = append(columns, plain("F1 of guessing", func(s standing) string { return markup.Optional(markup.Percent, s.GuessF1) }))
	}
	columns = append(columns, plain("Runs", func(s standing) string { return fmt.Sprint(s.Runs) }))
	if len(c.judges()) > 1 {
		columns = append(columns, webpage.Col("Judge", func(s standing) webpage.Cell { return webpage.Name(s.Judge, "") }))
	}
	if slices.ContainsFunc(c.standings, func(s standing) bool { return s.DiffersIn != "" }) {
		columns = slices.Insert(columns, 3, webpage.Col("Differs in", func(s standing) webpage.Cell { return webpage.Name(s.DiffersIn, "") }))
	}
	way := "A name leads to the experiment's own page, and a figure to the findings behind it."
	if len(c.pages) < len(c.standings) {
		way = "Once `assay evaluate` has written an experiment's own page with these scores, comparing again links its name and figures to it."
	}
	return g.Group{
		webpage.Table(schema.Standings.Name, c.standings, columns...),
		webpage.Note(c.lead.Meaning() + " Figures are unweighted means over runs, ± one standard deviation. " + way),
	}
}

// byFactor ranks a factor's values, as the terminal does.
func (c comparison) byFactor() g.Group {
	if len(c.groups) == 0 {
		return nil
	}
	table := ranking.Groups(c.groups)
	var columns []webpage.Column[[]string]
	for i, title := range table.Header {
		columns = append(columns, webpage.Col(title, func(row []string) webpage.Cell {
			if i == 1 {
				return webpage.Name(row[i], "")
			}
			return webpage.Cell{Text: row[i]}
		}))
	}
	note := ranking.GroupsNote(c.groups)
	return g.Group{webpage.Table(schema.Groups.Name, table.Rows, columns...), g.If(note != "", webpage.Note(note))}
}

func (c comparison) frontier() g.Group {
	plot, hasCost := frontier.Plot(c.standings)
	if !hasCost {
		return g.Group{webpage.Note("No experiment reported the cost of all its targets.")}
	}
	return g.Group{
		webpage.Plot(c.lead.Title+" against the cost of a run, with a point for each experiment. The ranking has the same figures.", chart.Figure{Panels: []chart.Panel{plot}}),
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
				mean, std := c.lead.MeanStd(&t.Scores, &t.Spread)
				cell := webpage.Cell{Text: c.lead.Text(mean, std), Link: c.rivalLink(s.Experiment, target)}
				cell.Bar = &webpage.Bar{Rate: mean, Spread: std}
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
		return g.Group{webpage.Folded("targets", c.lead.Title+" on each target", tables)}
	}
	return g.Group{webpage.Note(c.lead.Title + " on each target. A figure leads to that target head to head."), tables}
}
