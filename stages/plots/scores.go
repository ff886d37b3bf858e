package plots

import (
	"cmp"

	"assay/internal/render/chart"
	"assay/schema"
)

// A metric is a column of scores, with its colour where it is a series.
type metric struct {
	name  string
	color chart.Color
	value func(schema.ScopeScore) chart.Value
}

var (
	rates = []metric{
		{"Precision", chart.Orange, func(s schema.ScopeScore) chart.Value { return chart.Of(s.Precision, s.PrecisionStd) }},
		{"Recall", chart.Green, func(s schema.ScopeScore) chart.Value { return chart.Of(s.Recall, s.RecallStd) }},
		{"F1", chart.Blue, func(s schema.ScopeScore) chart.Value { return chart.Of(s.F1, s.F1Std) }},
		{"F0.5", chart.Pink, func(s schema.ScopeScore) chart.Value { return chart.Of(s.F05, s.F05Std) }},
	}
	counts = []metric{
		{"True positives", chart.Blue, func(s schema.ScopeScore) chart.Value { return chart.Of(s.TruePositives, s.TruePositivesStd) }},
		{"False positives", chart.Vermilion, func(s schema.ScopeScore) chart.Value { return chart.Of(s.FalsePositives, s.FalsePositivesStd) }},
		{"False negatives", chart.Grey, func(s schema.ScopeScore) chart.Value { return chart.Of(s.FalseNegatives, s.FalseNegativesStd) }},
		{"Duplicates", chart.Sky, func(s schema.ScopeScore) chart.Value { return chart.Of(s.Duplicates, s.DuplicatesStd) }},
	}
	strictRates = []metric{
		{name: "Strict recall", value: func(s schema.ScopeScore) chart.Value { return chart.Of(s.StrictRecall, s.StrictRecallStd) }},
		{name: "Strict F1", value: func(s schema.ScopeScore) chart.Value { return chart.Of(s.StrictF1, s.StrictF1Std) }},
	}
	severities = []metric{
		{name: "Least possible", value: func(s schema.ScopeScore) chart.Value { return chart.Of(s.SeverityMin, s.SeverityMinStd) }},
		{name: "As assigned", value: func(s schema.ScopeScore) chart.Value { return chart.Of(s.Severity, s.SeverityStd) }},
		{name: "Most possible", value: func(s schema.ScopeScore) chart.Value { return chart.Of(s.SeverityMax, s.SeverityMaxStd) }},
	}
)

// scoreFigures draws a table of scores. Without a note, they say what their whiskers mean.
func scoreFigures(scopes []schema.ScopeScore, note string) []chart.Figure {
	if len(scopes) == 0 {
		return nil
	}
	note = cmp.Or(note, spreadNote(scopes[0].Runs))
	var figures []chart.Figure
	var subsets []schema.ScopeScore
	for _, s := range scopes {
		if s.Scope != schema.Unweighted && s.Scope != schema.Weighted {
			subsets = append(subsets, s)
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

func byMetric(title string, unit chart.Unit, metrics []metric, scope schema.ScopeScore) chart.Bars {
	bars := chart.Bars{Title: title, Unit: unit, Series: make([]chart.Series, 1)}
	for _, m := range metrics {
		bars.Labels = append(bars.Labels, m.name)
		bars.Series[0].Values = append(bars.Series[0].Values, m.value(scope))
	}
	return bars
}

func bySubset(unit chart.Unit, metrics []metric, subsets []schema.ScopeScore) chart.Bars {
	bars := chart.Bars{Unit: unit}
	for _, s := range subsets {
		bars.Labels = append(bars.Labels, s.Scope)
	}
	for _, m := range metrics {
		series := chart.Series{Name: m.name, Color: m.color}
		for _, s := range subsets {
			series.Values = append(series.Values, m.value(s))
		}
		bars.Series = append(bars.Series, series)
	}
	return bars
}
