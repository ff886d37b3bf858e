package compareplots

import (
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/scoring/frontier"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

func (r ranking) cost(costs map[string]schema.ExperimentCost) chart.Figure {
	return chart.Figure{
		File: "plots/compare_cost.png", Title: "What a run costs", Note: r.note(perRun), Columns: r.columns(),
		Panels: []chart.Panel{
			r.bars("Cost", chart.Money, chart.Blue, func(s schema.Standing) chart.Value {
				return chart.Maybe(s.TotalCost, s.TotalCostStd)
			}),
			r.bars("Cost per true positive", chart.Money, chart.Orange, func(s schema.Standing) chart.Value {
				return chart.Maybe(costs[s.Experiment].CostPerTP, nil)
			}),
			r.bars("Duration", chart.Seconds, chart.Green, func(s schema.Standing) chart.Value {
				return chart.Maybe(costs[s.Experiment].DurationSeconds, costs[s.Experiment].DurationSecondsStd)
			}),
			r.bars("Tokens", chart.Count, chart.Pink, func(s schema.Standing) chart.Value {
				return chart.Maybe(costs[s.Experiment].TotalTokens, costs[s.Experiment].TotalTokensStd)
			}),
		},
	}
}

// combined sets the ranking beside its price. A few experiments leave room for precision and recall too.
// Of the rest, which rank too low to be shown, the scatter keeps those on the frontier: the cheapest is often among them.
func (r ranking) combined(means score.Index, rest []schema.Standing) chart.Figure {
	lead := metric.Lead(r.shown...)
	scores := r.bars(lead.Title, chart.Rate, chart.Blue, func(s schema.Standing) chart.Value { return chart.Of(lead.OfStanding(&s)) })
	if len(r.shown) <= 7 {
		scores = r.grouped("Scores", means, schema.Unweighted, lead.Before(rates[1:3]))
	}
	figure := chart.Figure{File: "plots/compare_combined.png", Title: lead.Title + " and cost", Note: r.note(perRun), Panels: []chart.Panel{scores}}
	plotted := slices.Concat(r.shown, slices.DeleteFunc(slices.Clone(rest), func(s schema.Standing) bool { return !frontier.Unbeaten(s) }))
	if len(plotted) > len(r.shown) {
		figure.Note += " The scatter adds the other experiments that are unbeaten."
	}
	if scatter, hasCost := frontier.Plot(plotted); hasCost {
		scatter.Title = lead.Title + " against cost"
		figure.Panels = append(figure.Panels, scatter)
	} else {
		figure.Note += " No cost is known."
	}
	return figure
}

// perTarget has a figure for each target, with the experiments in their overall order.
func (r ranking) perTarget(rows []schema.TargetStanding) (figures []chart.Figure) {
	var targets []string
	byTarget := map[string]map[string]schema.TargetStanding{}
	for _, row := range rows {
		if byTarget[row.Target] == nil {
			targets, byTarget[row.Target] = append(targets, row.Target), map[string]schema.TargetStanding{}
		}
		byTarget[row.Target][row.Experiment] = row
	}
	for _, target := range targets {
		panel := func(title string, unit chart.Unit, color chart.Color, of func(schema.TargetStanding) chart.Value) chart.Panel {
			return r.bars(title, unit, color, func(s schema.Standing) chart.Value {
				if row, ok := byTarget[target][s.Experiment]; ok {
					return of(row)
				}
				return chart.Value{}
			})
		}
		figures = append(figures, chart.Figure{
			File: "plots/compare_combined_" + markup.FileName(target) + ".png", Title: "F1 and cost on " + target, Note: r.note(perRun),
			Panels: []chart.Panel{
				panel("F1", chart.Rate, chart.Blue, func(r schema.TargetStanding) chart.Value { return chart.Of(r.F1, r.F1Std) }),
				panel("Cost", chart.Money, chart.Orange, func(r schema.TargetStanding) chart.Value { return chart.Maybe(r.TotalCost, r.TotalCostStd) }),
			},
		})
	}
	return figures
}
