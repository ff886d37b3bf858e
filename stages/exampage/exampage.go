// Package exampage writes an exam's report.html, from which each figure leads to its scenarios, and each scenario to its evidence.
package exampage

import (
	"context"
	_ "embed"
	"errors"
	"strings"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/schema"
)

// Stage takes the grades of the detectors, or those of an agent.
var Stage = stage.Stage{
	Name:    "exam-page",
	Version: 2,
	Summary: "Write an exam's page, with each scenario's events, verdict and transcript",
	Inputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels), stage.Table(schema.Cases), stage.Table(schema.CaseFindings), stage.Table(schema.Problems).OrNone(),
		stage.Table(schema.DetectionTotals).OrNone(), stage.Table(schema.DetectionGrades).OrNone(), stage.Table(schema.Families).OrNone(), stage.Table(schema.DetectorErrors).OrNone(),
		stage.Table(schema.AgentSetup).OrNone(), stage.Table(schema.ExamSummary).OrNone(), stage.Table(schema.ExamRuns).OrNone(), stage.Table(schema.ExamResults).OrNone(),
		stage.Table(schema.Resolutions).OrNone(), stage.Table(schema.AgentCalls).OrNone(), stage.Table(schema.ToolCalls).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("page")},
	Run:     run,
}

//go:embed page.js
var script string

const scenariosID = "scenarios"

func run(_ context.Context, job *stage.Job) (err error) {
	corpus, totals := stage.Read(job, schema.ExamCorpus), stage.Read(job, schema.DetectionTotals)
	setup, score := stage.Read(job, schema.AgentSetup), stage.Read(job, schema.ExamSummary)
	rows := readRows(job)
	var page webpage.Page
	switch {
	case len(corpus) == 1 && len(totals) == 1:
		page = detectorPage(job, rows, report.Detection{
			Corpus: corpus[0], Total: totals[0], Grades: stage.Read(job, schema.DetectionGrades), Families: stage.Read(job, schema.Families),
		})
	case len(corpus) == 1 && len(setup) == 1 && len(score) == 1:
		page, err = agentPage(job, rows, report.Exam{
			Corpus: corpus[0], Setup: setup[0], Score: score[0], Runs: stage.Read(job, schema.ExamRuns), Results: stage.Read(job, schema.ExamResults),
		})
	default:
		return errors.New("give one row of corpus, and one of detection_totals or of both agent_setup and exam_summary")
	}
	page.Facts = append(page.Facts, report.CorpusName(corpus[0]))
	page.Warnings = append(page.Warnings, warnings(stage.Read(job, schema.Problems))...)
	page.Sections = append(page.Sections, categories(rows), webpage.Section{ID: scenariosID, Title: "Scenarios", Body: g.Group{webpage.List(scenariosID)}})
	page.Data, page.Script = append(page.Data, webpage.Data(scenariosID, func(add func(row)) { rows.withEvidence(job, add) })), script
	job.Create("report.html", page.Write)
	return err
}

func warnings(problems []schema.Problem) (lines []string) {
	const shown = 5
	for _, p := range problems[:min(len(problems), shown)] {
		lines = append(lines, strings.TrimPrefix(p.File+": "+p.Cause, ": "))
	}
	if len(problems) > shown {
		lines = append(lines, "The exam printed "+markup.Plural(len(problems)-shown, "more warning")+".")
	}
	return lines
}

// counted links a number to the scenarios behind it, given as pairs of a filter and its value.
func counted[N int | int64](n N, filters ...string) webpage.Cell {
	if n == 0 {
		return webpage.Cell{Text: "0"}
	}
	return webpage.Cell{Text: markup.Count(float64(n)), Link: webpage.Link(scenariosID, filters...)}
}

func categories(all *rows) webpage.Section {
	type category struct {
		name    string
		total   int
		results map[string]int
	}
	var list []*category
	byName, occurs := map[string]*category{}, map[string]bool{}
	for _, r := range all.graded() {
		if byName[r.Category] == nil {
			byName[r.Category] = &category{name: r.Category, results: map[string]int{}}
			list = append(list, byName[r.Category])
		}
		byName[r.Category].total++
		byName[r.Category].results[r.Result]++
		occurs[r.Result] = true
	}
	if len(list) < 2 {
		return webpage.Section{}
	}
	columns := []webpage.Column[*category]{
		webpage.Col("Category", func(c *category) webpage.Cell { return webpage.Name(c.name, "") }),
		webpage.Col("Scenarios", func(c *category) webpage.Cell { return counted(c.total, "category", c.name) }),
	}
	for _, result := range []struct{ value, title string }{{passed, "Passed"}, {unsettled, "Passed at times"}, {failed, "Failed"}, {errored, "Error"}, {tracked, "Tracked miss"}, {ungraded, "Not graded"}} {
		if occurs[result.value] {
			columns = append(columns, webpage.Col(result.title, func(c *category) webpage.Cell {
				return counted(c.results[result.value], "category", c.name, "show", result.value)
			}))
		}
	}
	return webpage.Section{ID: "categories", Title: "Categories", Body: g.Group{webpage.Table("labels", list, columns...)}}
}
