package page

import (
	g "maragu.dev/gomponents"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

// finePercent has the digits of published scorecards.
func finePercent(rate float64) string { return markup.Fixed(2)(100*rate) + "%" }

func (r results) scorecard() g.Group {
	if len(r.categories) == 0 {
		return nil
	}
	type row struct {
		name string
		filter
		schema.CaseCounts
	}
	var rows []row
	for _, total := range r.allCategories {
		rows = append(rows, row{"All categories", filter{}, total.CaseCounts})
	}
	for _, c := range r.categories {
		name, where := r.within(c.Category, c.Run, c.Replicate)
		where.category = c.Category
		rows = append(rows, row{name, where, c.CaseCounts})
	}
	column := func(title, show string, text func(row) string) webpage.Column[row] {
		return webpage.Col(title, func(c row) webpage.Cell { return webpage.Cell{Text: text(c), Link: c.link(show)} })
	}
	traps := func(title string, text func(row) string) webpage.Column[row] {
		return webpage.Col(title, func(c row) webpage.Cell {
			c.traps = "hit"
			return webpage.Cell{Text: text(c), Link: c.link("")}
		})
	}
	return g.Group{
		webpage.Note("The truth has traps: places that look vulnerable and are not. This table counts cases, not findings. " +
			"Its score is the true positive rate less the false positive rate, and the overall rates are means over categories."),
		webpage.Table(schema.Scorecard.Name, rows,
			webpage.Col("Category", func(c row) webpage.Cell { return webpage.Name(c.name, c.link("")) }),
			column("Score", "", func(c row) string { return markup.Optional(finePercent, c.Score) }),
			column("True positive rate", showRecall, func(c row) string { return markup.Optional(finePercent, c.TPR) }),
			traps("False positive rate", func(c row) string { return markup.Optional(finePercent, c.FPR) }),
			column("Found", showTP, func(c row) string { return markup.Count(c.TruePositives) }),
			column("Missed", showFN, func(c row) string { return markup.Count(c.FalseNegatives) }),
			traps("Traps hit", func(c row) string { return markup.Count(c.FalsePositives) }),
			webpage.Col("Traps avoided", func(c row) webpage.Cell { return webpage.Cell{Text: markup.Count(c.TrueNegatives)} }),
		),
	}
}
