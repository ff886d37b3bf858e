// Package frontier is the plot of F1 against cost, which a comparison has as a picture and on its page.
package frontier

import (
	"assay/internal/render/chart"
	"assay/schema"
)

// Plot has a point for each experiment. It reports whether any has a cost, without which there is nothing to see.
func Plot(standings []schema.Standing) (plot chart.Scatter, hasCost bool) {
	plot = chart.Scatter{
		X: chart.Axis{Label: "Cost of a run", Unit: chart.Money}, Y: chart.Axis{Label: "F1", Unit: chart.Rate},
		Frontier: "Unbeaten on F1 and cost together",
	}
	for _, s := range standings {
		hasCost = hasCost || s.TotalCost != nil
		plot.Points = append(plot.Points, chart.Point{
			Label: s.Experiment, X: chart.Maybe(s.TotalCost, s.TotalCostStd), Y: chart.Maybe(&s.F1, s.F1Std), Marked: Unbeaten(s),
		})
	}
	return plot, hasCost
}

// Unbeaten reports whether an experiment is known to be on the frontier.
func Unbeaten(s schema.Standing) bool { return s.Frontier != nil && *s.Frontier }
