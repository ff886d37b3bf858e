package exam

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/graph"
	"assay/internal/exam/report"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Outcome is what a command prints, and how it ends.
type Outcome struct {
	Report  *markup.Document
	Step    string // the step, and its file, that --json prints
	File    string
	Verdict error // nil for exit status 0
}

// Pinned returns the corpus that a request has read.
func Pinned(result *graph.Result) (schema.Corpus, error) {
	return only(result, "corpus", schema.ExamCorpus)
}

// DetectOutcome reads the result of DetectRequest.
func DetectOutcome(result *graph.Result) (Outcome, error) {
	corpus, corpusErr := Pinned(result)
	total, totalErr := only(result, "grade", schema.DetectionTotals)
	grades, gradesErr := graph.Rows(result, "grade", schema.DetectionGrades)
	families, familiesErr := graph.Rows(result, "grade", schema.Families)
	outcome := Outcome{Report: report.Detection{Corpus: corpus, Total: total, Grades: grades, Families: families}.Brief(), Step: "grade", File: "detection.json"}
	if total.Failed > 0 {
		outcome.Verdict = fault.Failed("the detectors failed %d of %s", total.Failed, markup.Plural(total.Labeled, "scenario"))
	}
	if i := slices.IndexFunc(grades, func(g schema.DetectionGrade) bool { return g.Error != "" }); i >= 0 {
		outcome.Verdict = fmt.Errorf("%w, %d of them by an error\n%s: %s", outcome.Verdict, total.Errors, grades[i].ScenarioID, grades[i].Error)
	}
	return outcome, errors.Join(corpusErr, totalErr, gradesErr, familiesErr)
}

// RunOutcome reads the result of RunOptions.Request.
func RunOutcome(result *graph.Result) (Outcome, error) {
	var e report.Exam
	var errs [6]error
	e.Corpus, errs[0] = Pinned(result)
	e.Setup, errs[1] = only(result, "resolve", schema.AgentSetup)
	e.Score, errs[2] = only(result, "grade", schema.ExamSummary)
	e.Runs, errs[3] = graph.Rows(result, "grade", schema.ExamRuns)
	e.Results, errs[4] = graph.Rows(result, "grade", schema.ExamResults)
	e.Fidelity, errs[5] = graph.Rows(result, "fidelity", schema.FidelitySummary)
	return Outcome{Report: e.Brief(), Step: "report", File: "report.json", Verdict: verdict(e)}, errors.Join(errs[:]...)
}

// verdict fails a canned exam that is short of perfect. Any other rate is a measurement, however low.
func verdict(e report.Exam) error {
	failed := slices.IndexFunc(e.Results, func(r schema.ExamResult) bool { return !r.Pass })
	if failed >= 0 && e.Score.Mode == schema.ModeCanned {
		return fault.Failed("a canned exam must score 100%%, and %s failed: the harness is broken, or the floor contradicts a label", e.Results[failed].ScenarioID)
	}
	if i := slices.IndexFunc(e.Results, func(r schema.ExamResult) bool { return r.Error != "" }); i >= 0 {
		return fault.Incomplete("no score: %s; --resume asks only what is unanswered\n%s: %s", e.Invalid(), e.Results[i].ScenarioID, e.Results[i].Error)
	}
	return nil
}

func only[R any](result *graph.Result, step string, t schema.Table[R]) (row R, err error) {
	rows, err := graph.Rows(result, step, t)
	if err != nil {
		return row, err
	}
	if len(rows) != 1 {
		return row, fmt.Errorf("the table %s has %d rows, not one", t.Name, len(rows))
	}
	return rows[0], nil
}
