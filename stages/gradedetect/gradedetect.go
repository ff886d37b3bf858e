// Package gradedetect grades detectors on which families they emit for each labelled scenario.
package gradedetect

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/exam/scenario/casetable"
	"assay/schema"
)

// Stage grades findings against must_fire and must_not_fire.
var Stage = stage.Stage{
	Name:    "grade-detect",
	Version: 1,
	Summary: "Grade the detectors' findings against must_fire and must_not_fire",
	Inputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels), stage.Table(schema.CaseFindings),
		stage.Table(schema.DetectorFamilies), stage.Table(schema.DetectorErrors),
	},
	Outputs: []stage.Port{
		stage.Table(schema.DetectionGrades), stage.Table(schema.DetectionTotals), stage.Table(schema.Problems), stage.Files("report"),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	corpus, labels := stage.Read(job, schema.ExamCorpus), stage.Read(job, schema.Labels)
	findings := casetable.ByCase(stage.Read(job, schema.CaseFindings))
	exists, failures := map[string]bool{}, map[int64]string{}
	for _, row := range stage.Read(job, schema.DetectorFamilies) {
		exists[row.Family] = true
	}
	for _, row := range stage.Read(job, schema.DetectorErrors) {
		failures[row.Case] = row.Error
	}
	if len(corpus) != 1 {
		return errors.New("the corpus table must have one row")
	}

	total := schema.DetectionTotal{CorpusCount: corpus[0].Count, CorpusSHA256: corpus[0].SHA256}
	var grades []schema.DetectionGrade
	var unknown []string
	for _, label := range labels {
		if label.MustFire == "" && label.MustNotFire == "" {
			total.Unlabeled++
			continue
		}
		g := grade(label, casetable.Families(findings[label.Case]), failures[label.Case], exists)
		grades = append(grades, g)
		count(&total, g)
		unknown = append(unknown, slices.DeleteFunc(label.MustNotFire.Items(), func(family string) bool { return exists[family] })...)
	}
	if slices.Sort(unknown); len(unknown) > 0 && total.Errors == 0 {
		job.Warn("", 0, "must_not_fire names families that no detector emits, and so tests nothing there: %s",
			strings.Join(slices.Compact(unknown), ", "))
	}
	stage.Write(job, schema.DetectionGrades, grades)
	stage.Write(job, schema.DetectionTotals, []schema.DetectionTotal{total})
	stage.WriteJSON(job, "detection.json", reportOf(grades, total))
	return nil
}

func grade(label schema.Label, emitted []string, failure string, exists map[string]bool) schema.DetectionGrade {
	g := schema.DetectionGrade{
		ScenarioID: label.ScenarioID, Extra: label.Extra, MustFire: label.MustFire, MustNotFire: label.MustNotFire, Error: failure,
	}
	if failure != "" {
		return g
	}
	missing := slices.DeleteFunc(label.MustFire.Items(), func(family string) bool { return slices.Contains(emitted, family) })
	unwanted := slices.DeleteFunc(label.MustNotFire.Items(), func(family string) bool { return !slices.Contains(emitted, family) })
	g.Emitted, g.Missing, g.Unwanted = schema.ListOf(emitted), schema.ListOf(missing), schema.ListOf(unwanted)
	g.Pass = len(missing)+len(unwanted) == 0
	g.TrackedMiss = !g.Pass && label.Reserved && len(unwanted) == 0 &&
		!slices.ContainsFunc(missing, func(family string) bool { return exists[family] })
	return g
}

func count(total *schema.DetectionTotal, g schema.DetectionGrade) {
	total.Labeled++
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
