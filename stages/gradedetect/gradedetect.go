// Package gradedetect grades detectors on which families they emit for each labelled scenario.
package gradedetect

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/exam/grading"
	"assay/internal/exam/scenario/casetable"
	"assay/schema"
)

// Stage grades findings against must_fire and must_not_fire.
var Stage = stage.Stage{
	Name:    "grade-detect",
	Version: 3,
	Summary: "Grade the detectors' findings against must_fire and must_not_fire",
	Params:  []stage.Param{grading.DetectorParam},
	Inputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels), stage.Table(schema.CaseFindings),
		stage.Table(schema.DetectorFamilies), stage.Table(schema.DetectorErrors),
	},
	Outputs: []stage.Port{
		stage.Table(schema.DetectionGrades), stage.Table(schema.DetectionTotals), stage.Table(schema.Families), stage.Table(schema.Problems), stage.Files("report"),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	corpus, labels := stage.Read(job, schema.ExamCorpus), stage.Read(job, schema.Labels)
	allFindings, allErrors := stage.Read(job, schema.CaseFindings), stage.Read(job, schema.DetectorErrors)
	findings, failures := casetable.ByCase(allFindings), grading.FailuresByCase(allErrors)
	exists, scores := map[string]bool{schema.AnyFamily: true}, newScores()
	for _, row := range stage.Read(job, schema.DetectorFamilies) {
		exists[row.Family] = true
		scores.of(row.Family)
	}
	if len(corpus) != 1 {
		return errors.New("the corpus table must have one row")
	}

	total := schema.DetectionTotal{
		CorpusCount: corpus[0].Count, CorpusSHA256: corpus[0].SHA256, Detector: job.Params["detector"], NeverFiring: new(int64), AlertsOnBenign: new(int64),
	}
	var grades []schema.DetectionGrade
	var unknown []string
	for _, label := range labels {
		if label.MustFire == "" && label.MustNotFire == "" {
			total.Unlabeled++
			scores.add(label, findings[label.Case], failures[label.Case])
			if failure := failures[label.Case][""]; failure != "" {
				job.Warn("", 0, "the alerts on %s are not counted: %s", label.ScenarioID, failure)
			}
			continue
		}
		g := grade(label, casetable.Families(findings[label.Case]), failures[label.Case], exists)
		grades = append(grades, g)
		count(&total, g)
		scores.add(label, findings[label.Case], failures[label.Case])
		unknown = append(unknown, slices.DeleteFunc(label.MustNotFire.Items(), func(family string) bool { return exists[family] })...)
	}
	if total.Labeled == 0 {
		job.Warn("", 0, "no scenario has must_fire or must_not_fire, so nothing was graded")
	}
	if slices.Sort(unknown); len(unknown) > 0 && scores.unanswered == 0 {
		job.Warn("", 0, "must_not_fire names families that no detector emits, and so tests nothing there: %s",
			strings.Join(slices.Compact(unknown), ", "))
	}
	grading.WarnOfDetector(job, labels, allFindings, allErrors)
	families := scores.rows()
	for _, family := range families {
		*total.AlertsOnBenign += family.AlertsOnBenign
	}
	stage.Write(job, schema.DetectionGrades, grades)
	stage.Write(job, schema.DetectionTotals, []schema.DetectionTotal{total})
	stage.Write(job, schema.Families, families)
	stage.WriteJSON(job, "detection.json", reportOf(corpus[0], grades, families, total))
	return nil
}

func grade(label schema.Label, emitted []string, failures grading.Failures, exists map[string]bool) schema.DetectionGrade {
	g := schema.DetectionGrade{
		ScenarioID: label.ScenarioID, Extra: label.Extra, Category: label.Category, MustFire: label.MustFire, MustNotFire: label.MustNotFire, Error: failures[""],
	}
	if g.Error != "" {
		return g
	}
	fired := func(family string) bool {
		return slices.Contains(emitted, family) || family == schema.AnyFamily && len(emitted) > 0
	}
	// A label that rests on the silence of a family which did not run is neither met nor missed.
	silent := slices.DeleteFunc(slices.Concat(label.MustFire.Items(), label.MustNotFire.Items()), fired)
	if g.Error = failures.Explain(silent); g.Error != "" {
		g.NotRun = schema.ListOf(failures.Among(silent))
	}
	missing := slices.DeleteFunc(label.MustFire.Items(), func(family string) bool { return fired(family) || len(failures.Among([]string{family})) > 0 })
	unwanted := slices.DeleteFunc(label.MustNotFire.Items(), func(family string) bool { return !fired(family) })
	if slices.Contains(unwanted, schema.AnyFamily) {
		unwanted = emitted
	}
	g.Emitted, g.Missing, g.Unwanted = schema.ListOf(emitted), schema.ListOf(missing), schema.ListOf(unwanted)
	g.Pass = len(missing)+len(unwanted) == 0 && g.Error == ""
	g.TrackedMiss = !g.Pass && label.Reserved && len(unwanted) == 0 && g.Error == "" &&
		!slices.ContainsFunc(missing, func(family string) bool { return exists[family] })
	return g
}

func count(total *schema.DetectionTotal, g schema.DetectionGrade) {
	if total.Labeled++; len(g.MustFire.Items()) == 0 {
		*total.NeverFiring++
	}
	switch {
	case g.Pass:
		total.Passed++
	case g.TrackedMiss:
		total.TrackedMisses++
	default:
		total.Failed++
	}
	if g.Error != "" {
		total.Errors++
	}
}
