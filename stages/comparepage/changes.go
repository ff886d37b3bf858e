package comparepage

import (
	"fmt"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/render/webpage"
	"assay/internal/scoring/ranking"
	"assay/schema"
)

// changes sets each experiment against its reference, where several pairs were chosen.
func (c comparison) changes(job *stage.Job, tests tests) g.Group {
	if len(c.groups) > 0 || len(tests.leading) < 2 || len(tests.leading) >= len(c.standings) {
		return nil
	}
	steps := ranking.Steps(stage.Read(job, schema.Pairwise), stage.Read(job, schema.EntryChanges))
	type step = ranking.Step
	entries := func(title, show string, of func(step) []schema.EntryChange) webpage.Column[step] {
		return webpage.Col(title, func(s step) webpage.Cell {
			return webpage.Cell{Text: fmt.Sprint(len(of(s))), Link: webpage.Link("pairs", "a", s.ExperimentA, "b", s.ExperimentB, "show", show)}
		})
	}
	return g.Group{
		webpage.Table(schema.Pairwise.Name, steps,
			webpage.Col("Experiment", func(s step) webpage.Cell { return webpage.Name(s.ExperimentA, c.pageLink(s.ExperimentA, "")) }),
			webpage.Col(c.lead.Title+" change, points", func(s step) webpage.Cell {
				return webpage.Cell{Text: ranking.Change(s.Difference, s.TestLow, s.TestHigh, "")}
			}),
			webpage.Col("Support", func(s step) webpage.Cell { return webpage.Name(string(s.Support), "") }),
			entries("Gained", "only-a", func(s step) []schema.EntryChange { return s.Gained }),
			entries("Lost", "only-b", func(s step) []schema.EntryChange { return s.Lost }),
			// Last, since it is much the same in each row, and would push the change off a narrow screen.
			webpage.Col("Against", func(s step) webpage.Cell { return webpage.Name(s.ExperimentB, c.pageLink(s.ExperimentB, "")) })),
		webpage.Note("In brackets is the interval of a change. An entry is gained when some run found it, and no run of the other did."),
	}
}
