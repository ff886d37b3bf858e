// Package comparepage writes a comparison's report.html: the ranking, what the runs support,
// F1 against cost, and for any two experiments the entries that each found.
package comparepage

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	g "maragu.dev/gomponents"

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
	Version: 8 + chart.Version,
	Summary: "Write a comparison's report.html",
	Params:  []stage.Param{{Name: "pages", Type: stage.String, Help: "a JSON object with the relative path of each experiment's own page"}},
	Inputs: []stage.Port{
		stage.Table(schema.Standings), stage.Table(schema.TargetStandings), stage.Table(schema.Pairwise),
		stage.Table(schema.EntryCoverage), stage.Table(schema.Remarks), stage.Table(schema.Groups).OrNone(), stage.Table(schema.EntryChanges).OrNone(),
		stage.Table(schema.Assignments).OrNone(), stage.Table(findingTitles).OrNone(), stage.Table(entryRatings).OrNone(), stage.Table(schema.Slices).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

//go:embed headtohead.js
var script string

type comparison struct {
	standings []schema.Standing
	targets   []schema.TargetStanding
	remarks   []schema.Remark
	groups    []schema.Group    // of a comparison by a factor
	lead      metric.Metric     // what the ranking goes by
	place     map[string]int    // an experiment's index in standings
	pages     map[string]string // the path of its own page, if it has one
}

func run(_ context.Context, job *stage.Job) error {
	c := comparison{
		standings: stage.Read(job, schema.Standings),
		targets:   stage.Read(job, schema.TargetStandings),
		remarks:   stage.Read(job, schema.Remarks),
		groups:    stage.Read(job, schema.Groups),
		place:     map[string]int{},
	}
	for i, s := range c.standings {
		c.place[s.Experiment] = i
	}
	if err := json.Unmarshal([]byte(cmp.Or(job.Params["pages"], "{}")), &c.pages); err != nil {
		return fmt.Errorf("the parameter pages: %w", err)
	}
	c.lead = metric.Lead(c.standings...)
	tests, grids := c.readTests(job), c.readSlices(job)
	found, err := c.readFound(job)
	if err != nil {
		return err
	}
	// Several warnings would push the table off the first screen.
	above, below := c.remarksOf(schema.RemarkWarning), []string(nil)
	if len(above) > 1 {
		above, below = []string{fmt.Sprintf("Read the %d warnings under the ranking before you rely on it.", len(above))}, above
	}
	job.Create("report.html", webpage.Page{
		Kind:     "assay comparison",
		Title:    c.title(),
		Facts:    c.facts(),
		Lead:     c.headline(tests),
		Warnings: above,
		Sections: []webpage.Section{
			{ID: "groups", Title: "By factor", Body: c.byFactor()},
			{ID: "changes", Title: "Changes", Body: c.changes(job, tests)},
			{ID: "ranking", Title: "Ranking", Body: c.ranking()},
			{ID: "warnings", Title: "Warnings", Body: g.Map(below, webpage.Warning)},
			{ID: "cost", Title: c.lead.Title + " and cost", Body: c.frontier()},
			{ID: "targets", Title: "By target", Body: c.byTarget()},
			{ID: "slices", Title: "Blind spots", Body: c.blindSpots(grids)},
			{ID: "pairs", Title: "Head to head", Body: g.Group{
				webpage.Note("Choose any two experiments. An entry counts as found if any run found it; open it for the findings that did."),
				g.If(tests.omitted != "", webpage.Note(tests.omitted)),
				webpage.List("pairs"),
			}},
			{ID: "support", Title: "What the runs support", Body: c.support(tests)},
		},
		Data: []g.Node{
			webpage.Items("experiments", found.experiments), webpage.Items("entries", found.entries), webpage.Items("tests", c.ofExperiments(tests)),
			webpage.Items("figures", c.figureTitles()),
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
	facts := []string{"Judge: " + strings.Join(c.judges(), ", "), markup.Plural(runs, "run") + " in all", markup.Plural(len(c.targetNames()), "target")}
	if rules := column.Distinct(c.standings, func(s schema.Standing) string { return string(s.Scoring) }); len(rules) == 1 && rules[0] != "" {
		facts = append(facts, c.standings[0].Scoring.Words())
	}
	return facts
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
