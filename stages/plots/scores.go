package plots

import (
	"cmp"

	"assay/internal/render/chart"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

// scoreFigures draws a table of scores. Without a note, they say what their whiskers mean.
func scoreFigures(scopes []schema.ScopeScore, note string) []chart.Figure {
	if len(scopes) == 0 {
		return nil
	}
	note = cmp.Or(note, spreadNote(scopes[0].Runs))
	rates, counts, subsets := metric.Rates(metric.Plots), metric.Counts(metric.Plots), score.Subsets(scopes)
	strictRates := []metric.Metric{metric.Named("strict_recall"), metric.Named("strict_f1")}
	severities := []metric.Metric{metric.Named("severity_min"), {Column: "severity_score", Title: "As assigned"}, metric.Named("severity_max")}
	var figures []chart.Figure
	for _, s := range scopes {
		if !schema.IsOverall(s.Scope) {
			continue
		}
		figures = append(figures, chart.Figure{File: "overall_" + s.Scope, Title: "Overall scores, " + s.Scope, Note: note, Columns: 2, Panels: []chart.Panel{
			byMetric("Rates", chart.Rate, rates, s), byMetric("Counts", chart.Count, counts, s),
			byMetric("Strict rates", chart.Rate, strictRates, s), byMetric("Severity score", chart.Count, severities, s),
		}})
	}
	return append(figures,
		chart.Figure{File: "metrics_per_subset", Title: "Scores by subset", Note: note, Panels: []chart.Panel{bySubset(chart.Rate, rates, subsets)}},
		chart.Figure{File: "counts_per_subset", Title: "Counts by subset", Note: note, Panels: []chart.Panel{bySubset(chart.Count, counts, subsets)}})
}

func byMetric(title string, unit chart.Unit, metrics []metric.Metric, scope schema.ScopeScore) chart.Bars {
	bars := chart.Bars{Title: title, Unit: unit, Series: make([]chart.Series, 1)}
	for _, m := range metrics {
		bars.Labels = append(bars.Labels, m.Title)
		bars.Series[0].Values = append(bars.Series[0].Values, chart.Of(m.MeanStd(&scope.Scores, &scope.Spread)))
	}
	return bars
}

func bySubset(unit chart.Unit, metrics []metric.Metric, subsets []schema.ScopeScore) chart.Bars {
	bars := chart.Bars{Unit: unit}
	for _, s := range subsets {
		bars.Labels = append(bars.Labels, s.Scope)
	}
	for _, m := range metrics {
		series := chart.Series{Name: m.Title, Color: m.Color}
		for _, s := range subsets {
			series.Values = append(series.Values, chart.Of(m.MeanStd(&s.Scores, &s.Spread)))
		}
		bars.Series = append(bars.Series, series)
	}
	return bars
}
