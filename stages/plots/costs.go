package plots

import (
	"slices"

	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/schema"
)

func costFigures(summary []schema.ExperimentCost, targets []schema.TargetCost) []chart.Figure {
	if len(summary) == 0 {
		return nil
	}
	c := summary[0]
	note := spreadNote(c.Runs)
	if c.Unpriced > 0 {
		note += " No cost was reported for " + markup.Plural(c.Unpriced, "attempt") + " at a target; means cover the runs that are known."
	}
	var figures []chart.Figure
	add := func(file, title string, unit chart.Unit, labels []string, values ...chart.Value) {
		if slices.ContainsFunc(values, func(v chart.Value) bool { return v != chart.Value{} }) {
			figures = append(figures, chart.Figure{File: file, Title: title, Note: note,
				Panels: []chart.Panel{chart.Bars{Unit: unit, Labels: labels, Series: []chart.Series{{Values: values}}}}})
		}
	}
	parts := []string{"Input", "Output", "Total"}
	add("cost_breakdown", "Cost of a run", chart.Money, parts,
		chart.Maybe(c.InputCost, c.InputCostStd), chart.Maybe(c.OutputCost, c.OutputCostStd), chart.Maybe(c.TotalCost, c.TotalCostStd))
	add("token_usage", "Tokens in a run", chart.Count, parts,
		chart.Maybe(c.InputTokens, c.InputTokensStd), chart.Maybe(c.OutputTokens, c.OutputTokensStd), chart.Maybe(c.TotalTokens, c.TotalTokensStd))
	add("efficiency", "Efficiency", chart.Money, []string{"Cost per hour", "Cost per target", "Cost per true positive"},
		chart.Maybe(c.CostPerHour, c.CostPerHourStd), chart.Maybe(c.CostPerTarget, nil), chart.Maybe(c.CostPerTP, nil))

	var names []string
	var costs, durations []chart.Value
	for _, t := range targets {
		names = append(names, t.Target)
		costs = append(costs, chart.Maybe(t.TotalCost, t.TotalCostStd))
		durations = append(durations, chart.Maybe(t.DurationSeconds, t.DurationSecondsStd))
	}
	add("per_target_costs", "Cost by target", chart.Money, names, costs...)
	add("per_target_duration", "Duration by target", chart.Seconds, names, durations...)
	return figures
}
