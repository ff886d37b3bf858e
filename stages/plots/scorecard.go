package plots

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"assay/internal/render/chart"
	"assay/internal/sys/natural"
	"assay/schema"
)

// scorecardFigure sets each category's rates against each other, and lists them as bars,
// which also hold the categories that have only one of the two.
func scorecardFigure(categories []schema.CategoryScore, totals []schema.ScorecardTotal) []chart.Figure {
	if len(categories) == 0 {
		return nil
	}
	tprs, fprs := map[string][]*float64{}, map[string][]*float64{}
	for _, c := range categories {
		tprs[c.Category], fprs[c.Category] = append(tprs[c.Category], c.TPR), append(fprs[c.Category], c.FPR)
	}
	var points []chart.Point
	for _, total := range totals {
		points = append(points, chart.Point{Label: "Mean of all", X: chart.Maybe(total.FPR, nil), Y: chart.Maybe(total.TPR, nil)})
	}
	for _, name := range slices.SortedFunc(maps.Keys(tprs), natural.Compare) {
		points = append(points, chart.Point{Label: name, X: meanOf(fprs[name]), Y: meanOf(tprs[name])})
	}

	tpr, fpr := chart.Series{Name: "True positive rate", Color: chart.Blue}, chart.Series{Name: "False positive rate", Color: chart.Vermilion}
	var labels []string
	for _, p := range points {
		labels, tpr.Values, fpr.Values = append(labels, p.Label), append(tpr.Values, p.Y), append(fpr.Values, p.X)
	}
	return []chart.Figure{{
		File: "scorecard", Title: "Scorecard", Note: "The shares of real cases found and of traps hit, by category. The top left corner is best.",
		Panels: []chart.Panel{
			chart.Scatter{X: chart.Axis{Label: fpr.Name, Unit: chart.Rate}, Y: chart.Axis{Label: tpr.Name, Unit: chart.Rate}, Points: points, Diagonal: "Guessing"},
			chart.Bars{Unit: chart.Rate, Labels: labels, Series: []chart.Series{tpr, fpr}},
		},
	}}
}

// meanOf is the mean and spread of the rates that are known.
func meanOf(rates []*float64) chart.Value {
	var known []float64
	for _, rate := range rates {
		if rate != nil {
			known = append(known, *rate)
		}
	}
	return chart.Of(stat.MeanStdDev(known, nil)) // NaN, for too few values, is unknown
}
