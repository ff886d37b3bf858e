// Package frontier is the plot of score against cost, which a comparison has as a picture and on its page.
package frontier

import (
	"assay/internal/render/chart"
	"assay/internal/scoring/metric"
	"assay/schema"
)

// Plot has a point for each experiment. It reports whether any has a cost, without which there is nothing to see.
func Plot(standings []schema.Standing) (plot chart.Scatter, hasCost bool) {
	lead := metric.Lead(standings...)
	plot = chart.Scatter{
		X: chart.Axis{Label: "Cost of a run", Unit: chart.Money}, Y: chart.Axis{Label: lead.Title, Unit: chart.Rate},
		Frontier: "Unbeaten on " + lead.Title + " and cost together",
	}
	for _, s := range standings {
		hasCost = hasCost || s.TotalCost != nil
		plot.Points = append(plot.Points, chart.Point{
			Label: s.Experiment, X: chart.Maybe(s.TotalCost, s.TotalCostStd), Y: chart.Of(lead.OfStanding(&s)), Marked: Unbeaten(s),
		})
	}
	return plot, hasCost
}

// Unbeaten reports whether an experiment is known to be on the frontier.
func Unbeaten(s schema.Standing) bool { return s.Frontier != nil && *s.Frontier }
