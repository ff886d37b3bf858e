// Package fidelity measures how much of an exam survives when detectors must find what the scenarios hand over ready-made.
package fidelity

import (
	"context"
	"errors"

	"assay/internal/engine/stage"
	"assay/internal/exam/grading"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/stats/column"
	"assay/schema"
)

// Stage sets the detectors' findings beside each scenario's own, in the median pass of an end-to-end exam.
var Stage = stage.Stage{
	Name:    "fidelity",
	Version: 2,
	Summary: "Compare the detectors' findings with each scenario's own, and give the end-to-end pass rates",
	Inputs: []stage.Port{
		stage.Table(schema.Labels), stage.Table(schema.CaseFindings), stage.Table(schema.Resolutions),
		stage.Table(schema.ExamSummary), stage.Table(schema.DetectorErrors).OrNone(),
	},
	Outputs: []stage.Port{stage.Table(schema.Fidelity), stage.Table(schema.FidelitySummary)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	tables, summary := grading.Read(job), stage.Read(job, schema.ExamSummary)
	if len(summary) != 1 {
		return errors.New("the exam_summary table must have one row")
	}
	var rows []schema.FidelityRow
	for _, attempt := range tables.Attempts(summary[0].MedianRun) {
		rows = append(rows, rowOf(attempt))
	}
	stage.Write(job, schema.Fidelity, rows)
	stage.Write(job, schema.FidelitySummary, []schema.FidelityTotal{totalOf(rows, summary[0])})
	return nil
}

func rowOf(a grading.Attempt) schema.FidelityRow {
	outcome, id := a.Locate()
	return schema.FidelityRow{
		ScenarioID: a.Label.ScenarioID, ExpectedDetector: a.Label.Detector, ExpectedActor: a.Label.Actor, ExpectedAction: a.Label.ChainAction,
		EmittedDetectors: schema.ListOf(casetable.Families(a.Findings)), Outcome: outcome,
		MatchedFindingID: id, GradedOnSubstitute: outcome == schema.Mismatch && id != "",
		EndToEndPass: a.Passes(), SubstitutePass: a.PassesBySubstitute(),
		NoFindingCorrect: outcome == schema.DetectMiss && !a.Attack(),
	}
}

func totalOf(rows []schema.FidelityRow, exam schema.ExamScore) schema.FidelityTotal {
	outcomes, passed := map[schema.DetectOutcome]int64{}, map[schema.DetectOutcome]int64{}
	var bySubstitute int64
	for _, row := range rows {
		outcomes[row.Outcome]++
		if row.EndToEndPass {
			passed[row.Outcome]++
		}
		if row.SubstitutePass {
			bySubstitute++
		}
	}
	t := schema.FidelityTotal{
		Run: exam.MedianRun, Total: int64(len(rows)), Reproduced: outcomes[schema.Reproduced],
		Mismatch: outcomes[schema.Mismatch], DetectMiss: outcomes[schema.DetectMiss], DetectError: outcomes[schema.DetectError],
	}
	// Reproduction owes nothing to the agent, so it stands even when the agent failed.
	if t.DetectError == 0 {
		t.ReproductionRate = column.Ratio(t.Reproduced, t.Total)
	}
	if exam.Valid {
		t.EndToEndPassRate = column.Ratio(passed[schema.Reproduced]+passed[schema.Mismatch]+passed[schema.DetectMiss], t.Total)
		t.SubstitutePassRate = column.Ratio(bySubstitute, t.Total)
		t.ReproducedPassRate = column.Ratio(passed[schema.Reproduced], t.Reproduced)
	}
	return t
}
