// Package comparepage writes a comparison's report.html: the ranking, what the runs support,
// F1 against cost, and for any two experiments the entries that each found.
package comparepage

import (
	"context"
	_ "embed"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/internal/stats/column"
	"assay/schema"
)

// Stage writes report.html.
var Stage = stage.Stage{
	Name:    "compare-page",
	Version: 1 + chart.Version,
	Summary: "Write a comparison's report.html",
	Inputs: []stage.Port{
		stage.Table(schema.Standings), stage.Table(schema.TargetStandings), stage.Table(schema.Pairwise),
		stage.Table(schema.EntryCoverage), stage.Table(schema.Remarks),
		stage.Table(schema.Assignments).OrNone(), stage.Table(findingTitles).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

//go:embed pairs.js
var script string

type comparison struct {
	standings []schema.Standing
	targets   []schema.TargetStanding
	remarks   []schema.Remark
	place     map[string]int // an experiment's index in standings
}

func run(_ context.Context, job *stage.Job) error {
	c := comparison{
		standings: stage.Read(job, schema.Standings),
		targets:   stage.Read(job, schema.TargetStandings),
		remarks:   stage.Read(job, schema.Remarks),
		place:     map[string]int{},
	}
	for i, s := range c.standings {
		c.place[s.Experiment] = i
	}
	tests := c.readTests(job)
	found, err := c.readFound(job)
	if err != nil {
		return err
	}
	job.Create("report.html", webpage.Page{
		Kind:     "assay comparison",
		Title:    c.title(),
		Facts:    c.facts(),
		Warnings: c.remarksOf(schema.RemarkWarning),
		Sections: []webpage.Section{
			{ID: "ranking", Title: "Ranking", Body: c.ranking()},
			{ID: "support", Title: "What the runs support", Body: c.support(tests)},
			{ID: "cost", Title: "F1 and cost", Body: c.frontier()},
			{ID: "targets", Title: "By target", Body: c.byTarget()},
			{ID: "pairs", Title: "Head to head", Body: g.Group{
				webpage.Note("Choose any two experiments. An entry counts as found if any run found it; open it for the findings that did."),
				g.If(tests.omitted != "", webpage.Note(tests.omitted)),
				webpage.Explorer("entry, CWE or finding title",
					webpage.Select("a", "A"), webpage.Select("b", "B"), webpage.Select("target", "Target")),
			}},
		},
		Data: []g.Node{
			webpage.List("experiments", found.experiments), webpage.List("entries", found.entries), webpage.List("tests", tests.rows),
		},
		Script: script,
	}.Write)
	return nil
}

func (c comparison) title() string {
	if len(c.standings) == 2 {
		return c.standings[0].Experiment + " against " + c.standings[1].Experiment
	}
	return markup.Plural(len(c.standings), "experiment") + " compared"
}

func (c comparison) judges() []string {
	return column.Distinct(c.standings, func(s schema.Standing) string { return s.Judge })
}

func (c comparison) facts() []string {
	var runs int64
	for _, s := range c.standings {
		runs += s.Runs
	}
	return []string{"Judge: " + strings.Join(c.judges(), ", "), markup.Plural(runs, "run") + " in all", markup.Plural(len(c.targetNames()), "target")}
}

func (c comparison) remarksOf(kind schema.RemarkKind) []string {
	var texts []string
	for _, r := range c.remarks {
		if r.Kind == kind {
			texts = append(texts, r.Text)
		}
	}
	return texts
}

// support quotes the F1 tests among the leaders.
func (c comparison) support(tests tests) g.Group {
	var items g.Group
	for _, t := range tests.rows {
		if t.Metric == metric.F1.Title && max(t.A, t.B) < schema.Leaders {
			items = append(items,
				h.Dt(h.Class("tag "+string(t.support)), g.Text(string(t.support))),
				h.Dd(webpage.Text(t.Sentence+" "), h.A(h.Href(pairLink(t.A, t.B, "", "")), g.Text("Head to head"))))
		}
	}
	return g.Group{
		h.Dl(items),
		g.If(len(c.standings) > schema.Leaders, webpage.Note("These are the pairs among the leaders. The others are under Head to head.")),
		g.Map(c.remarksOf(schema.RemarkMethod), webpage.Note),
	}
}
