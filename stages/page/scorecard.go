package page

import (
	g "maragu.dev/gomponents"

	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/score"
	"assay/internal/stats/column"
	"assay/schema"
)

// finePercent has the digits of published scorecards.
func finePercent(rate float64) string { return markup.Fixed(2)(100*rate) + "%" }

type caseLine struct {
	name string
	filter
	schema.CaseCounts
}

func (r results) scorecard() g.Group {
	if len(r.categories) == 0 {
		return nil
	}
	var means, each []caseLine
	for _, total := range r.allCategories {
		means = append(means, caseLine{"All categories", filter{}, total.CaseCounts})
	}
	byCategory := map[string][]schema.CategoryScore{}
	for _, c := range r.categories {
		name, where := r.within(c.Category, c.Run, c.Replicate)
		where.category = c.Category
		each, byCategory[c.Category] = append(each, caseLine{name, where, c.CaseCounts}), append(byCategory[c.Category], c)
	}
	for _, name := range column.Distinct(r.categories, func(c schema.CategoryScore) string { return c.Category }) {
		means = append(means, caseLine{name, filter{category: name}, score.MeanCases(byCategory[name], len(byCategory[name]))})
	}
	return g.Group{
		webpage.Note("The truth has traps: places that look vulnerable and are not. This table counts cases, not findings. " +
			"Its score is the true positive rate less the false positive rate, and the overall rates are means over categories."),
		g.If(len(r.skipped) > 0, webpage.Note("It shows what each attempt found, so one that did not finish misses everything here. In the scores it counts as the mean of the completed ones.")),
		caseTable(means),
		g.If(len(each) > len(byCategory), webpage.Folded("categories", "Each category in each run", caseTable(each))),
	}
}

func caseTable(lines []caseLine) g.Node {
	column := func(title, show string, text func(caseLine) string) webpage.Column[caseLine] {
		return webpage.Col(title, func(c caseLine) webpage.Cell { return webpage.Cell{Text: text(c), Link: c.to("cases", "show", show)} })
	}
	return webpage.Table(schema.Scorecard.Name, lines,
		webpage.Col("Category", func(c caseLine) webpage.Cell { return webpage.Name(c.name, c.to("cases")) }),
		column("Score", "", func(c caseLine) string { return markup.Optional(finePercent, c.Score) }),
		column("True positive rate", "found,missed", func(c caseLine) string { return markup.Optional(finePercent, c.TPR) }),
		column("False positive rate", "hit,avoided", func(c caseLine) string { return markup.Optional(finePercent, c.FPR) }),
		column("Found", "found", func(c caseLine) string { return markup.Count(c.TruePositives) }),
		column("Missed", "missed", func(c caseLine) string { return markup.Count(c.FalseNegatives) }),
		column("Traps hit", "hit", func(c caseLine) string { return markup.Count(c.FalsePositives) }),
		column("Traps avoided", "avoided", func(c caseLine) string { return markup.Count(c.TrueNegatives) }),
	)
}

func (r results) cases() g.Group {
	if len(r.categories) == 0 {
		return nil
	}
	return g.Group{webpage.Note("What the scorecard counts: each known vulnerability and each trap, in each run."), webpage.List("cases")}
}
