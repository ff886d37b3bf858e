package compareplots

import (
	"assay/internal/render/chart"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

var rates, counts = metric.F1.Before(metric.Rates(metric.Plots)), metric.Counts(metric.Plots)

// valueIn returns a metric of a scope, which is unknown for an experiment that was not scored on it.
func valueIn(s score.Index, scope string, m metric.Metric) func(schema.Standing) chart.Value {
	return func(e schema.Standing) chart.Value {
		if row, ok := s.At(e.Experiment, scope); ok {
			return chart.Of(m.MeanStd(&row.Scores, &row.Spread))
		}
		return chart.Value{}
	}
}

func (r ranking) overall(file, title, legend string, s score.Index, metrics []metric.Metric) chart.Figure {
	figure := chart.Figure{File: file, Title: title, Note: r.note(legend), Columns: r.columns()}
	for _, m := range metrics {
		unit := chart.Count
		if m.Rate {
			unit = chart.Rate
		}
		figure.Panels = append(figure.Panels, r.bars(m.Title, unit, m.Color, valueIn(s, schema.Unweighted, m)))
	}
	return figure
}

// columns sets four short panels in a square, and four tall ones side by side.
func (r ranking) columns() int {
	if len(r.shown) <= 12 {
		return 2
	}
	return 4
}

// perSubset has a panel of bars for each subset or, where those would run to several pages, a grid for each rate.
func (r ranking) perSubset(file, title, legend string, s score.Index) chart.Figure {
	const columns, mostGroups = 3, 18
	figure := chart.Figure{File: file, Title: title, Note: r.note(legend)}
	if panelRows := (len(s.Subsets) + columns - 1) / columns; panelRows*len(r.shown) > mostGroups {
		figure.Panels, figure.Columns = r.grids(s), 2
		if len(s.Subsets) > 2*columns {
			figure.Columns = 1
		}
		return figure
	}

	figure.Columns = min(columns, len(s.Subsets))
	for _, subset := range s.Subsets {
		figure.Panels = append(figure.Panels, r.grouped(subset, s, subset, rates))
	}
	return figure
}

// grouped is a panel with a bar for each of some rates, for each experiment.
func (r ranking) grouped(title string, s score.Index, scope string, metrics []metric.Metric) chart.Panel {
	panel := chart.Bars{Title: title, Unit: chart.Rate, Labels: r.labels()}
	for _, m := range metrics {
		panel.Series = append(panel.Series, chart.Series{Name: m.Title, Color: m.Color, Values: r.values(valueIn(s, scope, m))})
	}
	return panel
}

func (r ranking) grids(s score.Index) (panels []chart.Panel) {
	for _, m := range rates {
		grid := chart.Heatmap{Title: m.Title, Unit: chart.Rate, Rows: r.labels(), Columns: s.Subsets}
		for _, e := range r.shown {
			row := make([]chart.Value, len(s.Subsets))
			for i, subset := range s.Subsets {
				row[i] = valueIn(s, subset, m)(e)
			}
			grid.Cells = append(grid.Cells, row)
		}
		panels = append(panels, grid)
	}
	return panels
}

func meanF1(s schema.Standing) chart.Value { return chart.Maybe(&s.F1, s.F1Std) }

// gain sets the F1 of one run against that of all runs pooled.
func (r ranking) gain(file string) chart.Figure {
	return chart.Figure{
		File: file, Title: "What repeated runs add",
		Note: r.note("Cumulative F1 pools the findings of all runs, false positives too. Whiskers are one standard deviation over runs."),
		Panels: []chart.Panel{
			chart.Bars{Title: "F1", Unit: chart.Rate, Labels: r.labels(), Series: []chart.Series{
				{Name: "Mean of the runs", Color: chart.Blue, Values: r.values(meanF1)},
				{Name: "Cumulative", Color: chart.Orange, Values: r.values(func(s schema.Standing) chart.Value { return chart.Maybe(s.CumulativeF1, nil) })},
			}},
			r.bars("Gain, in points", chart.Points, chart.Green, func(s schema.Standing) chart.Value { return chart.Of(*s.CumulativeF1-s.F1, 0) }),
		},
	}
}
