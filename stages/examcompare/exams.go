package examcompare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/exam/grading"
	"assay/internal/exam/scenario"
	"assay/schema"
)

// exam is one side of a comparison.
type exam struct {
	Name         string `json:"experiment"`
	Mode         string `json:"mode"`
	Graded       string `json:"graded"` // the program, or else the kind of agent or detector
	CorpusSHA256 string `json:"corpus_sha256"`

	page      string
	scripted  bool
	scenarios map[string]outcome
}

// outcome is a scenario in all passes of an exam.
type outcome struct {
	category, expected string
	passes, tries      int
	errored            bool
}

func (o outcome) rate() *float64 {
	if o.tries == 0 || o.errored {
		return nil
	}
	return new(float64(o.passes) / float64(o.tries))
}

func (e exam) add(id, category, expected string, pass bool, failure string) {
	o := e.scenarios[id]
	o.category, o.expected, o.errored = category, expected, o.errored || failure != ""
	if o.tries++; pass {
		o.passes++
	}
	e.scenarios[id] = o
}

var errUnmatched = errors.New("each exam needs detection_grades with one row of detection_totals, or exam_results with one of exam_summary")

func readExams(job *stage.Job) (exams []exam, err error) {
	order, pages := schema.List(job.Params["order"]).Items(), schema.List(job.Params["pages"]).Items()
	newExam := func(name, mode, graded, corpus string) exam {
		e := exam{Name: cmp.Or(name, fmt.Sprint("exam ", len(exams)+1)), Mode: mode, Graded: graded, CorpusSHA256: corpus, scenarios: map[string]outcome{}}
		if i := slices.Index(order, name); i >= 0 && i < len(pages) {
			e.page = pages[i]
		}
		return e
	}
	totals, summaries := stage.Read(job, schema.DetectionTotals), stage.Read(job, schema.ExamSummary)
	grades, results := stage.ReadParts(job, schema.DetectionGrades), stage.ReadParts(job, schema.ExamResults)
	if len(totals) != len(grades) || len(summaries) != len(results) {
		return nil, errUnmatched
	}
	for i, part := range grades {
		e := newExam(part.Experiment, "detect", cmp.Or(totals[i].Detector, "the built-in detectors"), totals[i].CorpusSHA256)
		for _, g := range part.Rows {
			e.add(g.ScenarioID, g.Category, grading.Expectation(g.MustFire, g.MustNotFire), g.Pass, g.Error)
		}
		exams = append(exams, e)
	}
	for i, part := range results {
		s := summaries[i]
		e := newExam(part.Experiment, string(s.Mode), cmp.Or(s.Program, string(s.Agent)), s.CorpusSHA256)
		for _, r := range part.Rows {
			e.add(r.ScenarioID, r.Category, string(r.ExpectedAction.Final()), r.Pass, r.Error)
		}
		e.scripted = s.Agent == schema.AgentScripted
		exams = append(exams, e)
	}
	slices.SortStableFunc(exams, func(a, b exam) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return exams, pick(exams, scenario.SelectionOf(job.Params))
}

func pick(exams []exam, selection scenario.Selection) error {
	categories := map[string]string{}
	for _, e := range exams {
		for id, o := range e.scenarios {
			categories[id] = cmp.Or(categories[id], o.category)
		}
	}
	for _, e := range exams {
		maps.DeleteFunc(e.scenarios, func(id string, _ outcome) bool { return !selection.Picks(id, categories[id]) })
	}
	return selection.Check(categories)
}
