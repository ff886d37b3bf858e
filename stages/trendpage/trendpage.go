// Package trendpage shows a trend: its plot, its steps, and the entries that came and went.
package trendpage

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/stats/column"
	"assay/schema"
)

// Stage writes report.html and plots/trend.png.
var Stage = stage.Stage{
	Name:    "trend-page",
	Version: 2 + chart.Version,
	Summary: "Write a trend's report.html and its plot",
	Params: []stage.Param{
		{Name: "pages", Type: stage.String, Help: "a JSON object with the relative path of each experiment's own page"},
		{Name: "plots", Type: stage.Bool, Default: "true", Help: "whether to write the plot as a picture too"},
	},
	Inputs:  []stage.Port{stage.Table(schema.Trend), stage.Table(schema.EntryChanges), stage.Table(schema.Remarks)},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

//go:embed entries.js
var script string

type trend struct {
	points  []schema.TrendPoint
	lead    metric.Metric
	remarks map[schema.RemarkKind][]string
	pages   map[string]string // by experiment
}

func run(ctx context.Context, job *stage.Job) error {
	t := trend{points: stage.Read(job, schema.Trend), remarks: map[schema.RemarkKind][]string{}}
	for _, remark := range stage.Read(job, schema.Remarks) {
		t.remarks[remark.Kind] = append(t.remarks[remark.Kind], remark.Text)
	}
	changes := stage.Read(job, schema.EntryChanges)
	if len(t.points) == 0 {
		return cmp.Or(job.Err(), errors.New("the trend has no experiment"))
	}
	if err := json.Unmarshal([]byte(cmp.Or(job.Params["pages"], "{}")), &t.pages); err != nil {
		return fmt.Errorf("the parameter pages: %w", err)
	}
	t.lead = metric.Named(t.points[0].Metric)

	title, figure := t.lead.Title+" over time", t.figure()
	byDate := func(a, b schema.TrendPoint) int { return a.Date.Compare(b.Date) }
	span := slices.Compact([]string{ranking.Date(slices.MinFunc(t.points, byDate)), ranking.Date(slices.MaxFunc(t.points, byDate))})
	judge := "Judge: " + markup.List(column.Distinct(t.points, func(p schema.TrendPoint) string { return p.Judge }))
	job.Create("report.html", webpage.Page{
		Kind: "assay trend", Title: title, Lead: ranking.TrendSummary(t.points), Warnings: t.remarks[schema.RemarkWarning],
		Facts: []string{markup.Plural(len(t.points), "experiment"), strings.Join(span, " to "), judge},
		Sections: []webpage.Section{
			{ID: "trend", Title: "Trend", Body: g.Group{webpage.Plot(title+", and the cost of a run. The table of steps has the same figures.", figure), t.supported()}},
			{ID: "steps", Title: "Steps", Body: t.steps()},
			{ID: "entries", Title: "Entries that came and went", Body: g.Group{
				webpage.Note("An entry is gained when some run found it, and no run of the experiment before did. Chance alone moves some."),
				webpage.List("entries"),
			}},
		},
		Data:   []g.Node{webpage.Items("steps", t.stepData()), webpage.Items("entries", entryData(changes))},
		Script: script,
	}.Write)

	if !job.Params.Bool("plots") {
		return nil
	}
	figure.File, figure.Title, figure.Note = "plots/trend.png", title, figure.Note+" "+judge+"."
	return chart.Render(ctx, []chart.Figure{figure}, func(file string, png []byte) error {
		job.WriteFile(file, png)
		return job.Err()
	})
}

func entriesLink(p schema.TrendPoint, change schema.Change) string {
	return webpage.Link("entries", "step", p.Experiment, "show", string(change))
}

// supported words each step that the plot marks.
func (t trend) supported() g.Node {
	var items g.Group
	for _, p := range t.points {
		if p.Support == schema.Supported {
			items = append(items, h.Dt(g.Text(ranking.Date(p))), h.Dd(webpage.Text(p.Sentence+" "),
				h.A(h.Href(entriesLink(p, schema.Gained)), g.Textf("%d\u00a0gained", *p.Gained)), g.Text(", "),
				h.A(h.Href(entriesLink(p, schema.Lost)), g.Textf("%d\u00a0lost", *p.Lost)), g.Text(".")))
		}
	}
	return h.Dl(items)
}

func (t trend) steps() g.Group {
	type point = schema.TrendPoint
	plain := func(title string, of func(point) string) webpage.Column[point] {
		return webpage.Col(title, func(p point) webpage.Cell { return webpage.Cell{Text: of(p)} })
	}
	entries := func(title string, change schema.Change, of func(point) *int64) webpage.Column[point] {
		return webpage.Col(title, func(p point) webpage.Cell {
			if of(p) == nil {
				return webpage.Cell{}
			}
			return webpage.Cell{Text: fmt.Sprint(*of(p)), Link: entriesLink(p, change)}
		})
	}
	columns := []webpage.Column[point]{
		webpage.Col("Experiment", func(p point) webpage.Cell {
			return webpage.Name(p.Experiment, webpage.PageLink(t.pages[p.Experiment], ""))
		}),
		plain("Date", ranking.Date),
		plain(t.lead.Title, func(p point) string { return markup.Percent(p.Score) }),
		plain("95% interval", func(p point) string {
			if p.ScoreLow == nil || p.ScoreHigh == nil {
				return markup.Unknown
			}
			return markup.Percent(*p.ScoreLow) + " to " + markup.Percent(*p.ScoreHigh)
		}),
		plain("Cost of a run", func(p point) string { return markup.Optional(markup.Money, p.TotalCost) }),
		plain("Step, points", ranking.StepText),
		plain("Support", func(p point) string { return string(p.Support) }),
		entries("Gained", schema.Gained, func(p point) *int64 { return p.Gained }),
		entries("Lost", schema.Lost, func(p point) *int64 { return p.Lost }),
		plain("Runs", func(p point) string { return fmt.Sprint(p.Runs) }),
	}
	if t.points[0].Series != "" {
		columns = slices.Insert(columns, 1, plain("Series", func(p point) string { return p.Series }))
	}
	if slices.ContainsFunc(t.points, func(p point) bool { return p.DiffersIn != "" }) {
		columns = append(columns, plain("Differs in", func(p point) string { return p.DiffersIn }))
	}
	return g.Group{
		webpage.Table(schema.Trend.Name, t.points, columns...),
		webpage.Note(t.lead.Meaning() + " A step is the change from the experiment before, with its interval in brackets."),
		webpage.Folded("method", "Method", g.Map(t.remarks[schema.RemarkMethod], webpage.Note)),
	}
}

// step is an experiment, for the page's script.
type step struct {
	Name     string         `json:"name"`
	Date     string         `json:"date"`
	Runs     int64          `json:"runs"`
	Previous string         `json:"previous,omitempty"`
	Support  schema.Support `json:"support,omitempty"`
	Page     string         `json:"page,omitempty"`
}

func (t trend) stepData() (steps []step) {
	for _, p := range t.points {
		steps = append(steps, step{p.Experiment, ranking.Date(p), p.Runs, p.Previous, p.Support, webpage.PageLink(t.pages[p.Experiment], "")})
	}
	return steps
}

type entry struct {
	Step   string        `json:"step"`
	Change schema.Change `json:"kind"`
	schema.EntryChange
}

func entryData(changes []schema.EntryChange) (entries []entry) {
	const longestName = 200
	for _, change := range changes {
		change.Name = webpage.Clip(change.Name, longestName)
		entries = append(entries, entry{change.ExperimentA, change.Change, change})
	}
	return entries
}
