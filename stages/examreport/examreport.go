// Package examreport writes an exam's tables out as JSON, transcripts and a summary.
package examreport

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"assay/internal/engine/stage"
	"assay/internal/exam/report"
	"assay/internal/render/markup"
	"assay/schema"
)

// Stage writes report.json, classifier.json, summary.md and two files per scenario and pass.
var Stage = stage.Stage{
	Name:    "exam-report",
	Version: 1,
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

	r := reportOf(exam, fidelity, work)
	var group sync.WaitGroup
	for _, pass := range r.Runs {
		group.Go(func() {
			for _, result := range pass.Results {
				name := fmt.Sprintf("run-%d/%s", pass.Index, fileName(result.ScenarioID))
				stage.WriteJSON(job, name+".json", result)
				stage.WriteJSON(job, name+".transcript.json", work.transcripts[result.attempt])
			}
		})
	}
	stage.WriteJSON(job, "report.json", r)
	stage.WriteJSON(job, "classifier.json", r.Classifier)
	job.WriteFile("summary.md", []byte(exam.Full(fidelity, usage).Markdown()))
	group.Wait()
	return nil
}

// fileName also keeps the result of the scenario "a.transcript" apart from the transcript of "a".
func fileName(id string) string {
	name := markup.FileName(id)
	if ext := path.Ext(name); strings.EqualFold(ext, ".transcript") {
		return strings.TrimSuffix(name, ext) + "%2E" + ext[1:]
	}
	return name
}
