package examcompare

import (
	_ "embed"
	"fmt"

	g "maragu.dev/gomponents"

	"assay/internal/exam/report"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

//go:embed page.js
var script string

// flipRow is a flip as page.js reads it.
type flipRow struct {
	ID       string  `json:"id"`
	Pair     string  `json:"pair"`
	Category string  `json:"category"`
	Expected string  `json:"expected"`
	Flip     string  `json:"flip"`
	Words    string  `json:"words"`
	Sides    [2]side `json:"sides"`
}

type side struct {
	Title string `json:"title"`
	Href  string `json:"href"`
	Text  string `json:"text"`
}

func pairName(a, b string) string { return a + " vs " + b }

func page(exams []exam, c report.Comparison, caveats []string) webpage.Page {
	var names []string
	byName := map[string]exam{}
	for _, e := range exams {
		names, byName[e.Name] = append(names, e.Name), e
	}
	sideOf := func(name, id string) side {
		s, o := side{Title: name, Text: "not in this exam"}, byName[name].scenarios[id]
		if o.tries > 0 {
			s.Href, s.Text = webpage.PageLink(byName[name].page, webpage.Link("scenarios", "open", id)), fmt.Sprintf("passed %d of %d", o.passes, o.tries)
		}
		if o.errored {
			s.Text = "an error"
		}
		return s
	}
	type pair = schema.ExamPair
	count := func(title, show string, of func(pair) int64) webpage.Column[pair] {
		return webpage.Col(title, func(p pair) webpage.Cell {
			if of(p) == 0 {
				return webpage.Cell{Text: "0"}
			}
			return webpage.Cell{Text: fmt.Sprint(of(p)), Link: webpage.Link("flips", "pair", pairName(p.ExperimentA, p.ExperimentB), "show", show)}
		})
	}
	number := func(title string, text func(pair) string) webpage.Column[pair] {
		return webpage.Col(title, func(p pair) webpage.Cell { return webpage.Cell{Text: text(p)} })
	}
	p := webpage.Page{
		Kind: "assay compare", Title: markup.List(names), Facts: []string{markup.Plural(len(exams), "exam")}, Warnings: caveats, Script: script,
		Sections: []webpage.Section{
			{ID: "exams", Title: "Exams", Body: g.Group{webpage.Table(schema.ExamPairs.Name, exams,
				webpage.Col("Exam", func(e exam) webpage.Cell { return webpage.Name(e.Name, webpage.PageLink(e.page, "")) }),
				webpage.Col("Of", func(e exam) webpage.Cell { return webpage.Name(e.Graded, "") }),
				webpage.Col("Mode", func(e exam) webpage.Cell { return webpage.Name(e.Mode, "") }))}},
			{ID: "pairs", Title: "Pairs", Body: g.Group{webpage.Table(schema.ExamPairs.Name, c.Pairs,
				webpage.Col("A vs B", func(p pair) webpage.Cell { return webpage.Name(pairName(p.ExperimentA, p.ExperimentB), "") }),
				number("Scenarios", func(p pair) string { return fmt.Sprint(p.Scenarios) }),
				number("A passes", func(p pair) string { return markup.Optional(markup.Percent, p.PassRateA) }),
				number("B passes", func(p pair) string { return markup.Optional(markup.Percent, p.PassRateB) }),
				count("A better", "only-a", func(p pair) int64 { return p.BetterA }),
				count("B better", "only-b", func(p pair) int64 { return p.BetterB }),
				count("Left out", "incomparable", func(p pair) int64 { return p.LeftOut }),
				number("p", func(p pair) string { return markup.Optional(markup.PValue, p.PHolm) })), webpage.Note(report.TestNote)}},
			{ID: "flips", Title: "Scenarios that flipped", Body: g.Group{webpage.List("flips")}},
		},
		Data: []g.Node{webpage.Data("flips", func(add func(flipRow)) {
			for _, f := range c.Flips {
				add(flipRow{f.ScenarioID, pairName(f.ExperimentA, f.ExperimentB), f.Category, f.Expected, string(f.Flip), report.FlipWords(f),
					[2]side{sideOf(f.ExperimentA, f.ScenarioID), sideOf(f.ExperimentB, f.ScenarioID)}})
			}
		})},
	}
	if len(c.Pairs) == 1 {
		p.Lead = report.Conclusion(c.Pairs[0])
	}
	return p
}
