// Package examreport writes an exam's tables out as JSON, transcripts and a summary.
package examreport

import (
	"context"
	"errors"

	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/schema"
)

// Stage writes report.json, classifier.json, summary.md and two files per scenario and pass.
var Stage = stage.Stage{
	Name:    "exam-report",
	Version: 2,
	Summary: "Write an exam's report, transcripts and summary",
	Inputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels),
		stage.Table(schema.AgentSetup), stage.Table(schema.Resolutions),
		stage.Table(schema.AgentCalls), stage.Table(schema.ToolCalls), stage.Table(schema.AgentUsage),
		stage.Table(schema.ExamResults), stage.Table(schema.ExamRuns), stage.Table(schema.ExamSummary),
		stage.Table(schema.Fidelity).OrNone(), stage.Table(schema.FidelitySummary).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("report")},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	corpus, setup, score := stage.Read(job, schema.ExamCorpus), stage.Read(job, schema.AgentSetup), stage.Read(job, schema.ExamSummary)
	if len(corpus) != 1 || len(setup) != 1 || len(score) != 1 {
		return errors.New("the tables corpus, agent_setup and exam_summary must have one row each")
	}
	exam := report.Exam{
		Corpus: corpus[0], Setup: setup[0], Score: score[0], Runs: stage.Read(job, schema.ExamRuns),
		Results: stage.Read(job, schema.ExamResults), Fidelity: stage.Read(job, schema.FidelitySummary),
	}
	fidelity, usage := stage.Read(job, schema.Fidelity), stage.Read(job, schema.AgentUsage)
	work := readWork(job, usage)
	if err := work.writeTranscripts(job, exam.Results); err != nil {
		return err
	}
	r := reportOf(exam, fidelity, work)
	for _, pass := range r.Runs {
		for _, result := range pass.Results {
			stage.WriteJSON(job, report.FileStem(pass.Index, result.ScenarioID)+".json", result)
		}
	}
	stage.WriteJSON(job, "report.json", r)
	stage.WriteJSON(job, "classifier.json", r.Classifier)
	job.WriteFile("summary.md", []byte(exam.Full(fidelity, usage).Markdown()))
	return nil
}
