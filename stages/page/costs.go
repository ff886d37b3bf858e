package page

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

func (r results) anyCost() bool {
	return slices.ContainsFunc(r.targetCosts, func(c schema.TargetCost) bool { return c.TotalCost != nil })
}

func (r results) costs() g.Group {
	if !slices.ContainsFunc(r.targetCosts, func(c schema.TargetCost) bool { return c.Spend != schema.Spend{} }) {
		return g.Group{webpage.Note("Unknown: no metrics.json beside the findings gave a cost, tokens or a duration.")}
	}
	type row = schema.TargetCost
	rows := append([]row{{Target: "All targets", Spend: r.cost.Spend, SpendSpread: r.cost.SpendSpread}}, r.targetCosts...)
	column := func(title string, format markup.Format, pick func(row) (mean, std *float64)) webpage.Column[row] {
		return webpage.Col(title, func(c row) webpage.Cell {
			mean, std := pick(c)
			return webpage.Cell{Text: markup.OptionalMeanStd(format, mean, std)}
		})
	}
	return g.Group{
		g.If(r.cost.Unpriced > 0 && r.anyCost(), webpage.Warning(fmt.Sprintf(
			"No cost was reported for %s at a target. A run with such a gap has no total, and is left out of the mean.", markup.Plural(r.cost.Unpriced, "attempt")))),
		webpage.Table(schema.TargetCosts.Name, rows,
			webpage.Col("Target", func(c row) webpage.Cell { return webpage.Name(c.Target, "") }),
			column("Cost", markup.Money, func(c row) (_, _ *float64) { return c.TotalCost, c.TotalCostStd }),
			column("Duration", markup.Duration, func(c row) (_, _ *float64) { return c.DurationSeconds, c.DurationSecondsStd }),
			column("Cost per hour", markup.Money, func(c row) (_, _ *float64) { return c.CostPerHour, c.CostPerHourStd }),
			column("Input tokens", markup.Count, func(c row) (_, _ *float64) { return c.InputTokens, c.InputTokensStd }),
			column("Output tokens", markup.Count, func(c row) (_, _ *float64) { return c.OutputTokens, c.OutputTokensStd }),
		),
		webpage.Note(fmt.Sprintf("Per run. That is %s per target and %s per true positive.",
			markup.Optional(markup.Money, r.cost.CostPerTarget), markup.Optional(markup.Money, r.cost.CostPerTP))),
	}
}
