// Package grade grades an agent's resolutions against the labels, and sums up the passes.
package grade

import (
	"context"
	"errors"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/grading"
	"assay/schema"
)

// Stage grades every scenario in every pass.
var Stage = stage.Stage{
	Name:    "grade",
	Version: 2,
	Summary: "Grade the agent's resolutions, classify the failures and take the median of the passes",
	Params: []stage.Param{
		{Name: "mode", Type: stage.String, Default: string(schema.ModeReal), Help: "the exam's mode",
			Choices: []string{string(schema.ModeCanned), string(schema.ModeReal), string(schema.ModeE2E)}},
		grading.DetectorParam,
	},
	Inputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels), stage.Table(schema.CaseFindings),
		stage.Table(schema.AgentSetup), stage.Table(schema.Resolutions), stage.Table(schema.DetectorErrors).OrNone(),
	},
	Outputs: []stage.Port{stage.Table(schema.ExamResults), stage.Table(schema.ExamRuns), stage.Table(schema.ExamSummary), stage.Table(schema.Problems)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	corpus, setup := stage.Read(job, schema.ExamCorpus), stage.Read(job, schema.AgentSetup)
	tables := grading.Read(job)
	if len(corpus) != 1 || len(setup) != 1 || setup[0].Runs < 1 || setup[0].Runs > agent.MaxRuns {
		return fmt.Errorf("the tables corpus and agent_setup must have one row each, and n_runs be from 1 to %d", agent.MaxRuns)
	}
	score := schema.ExamScore{
		Mode: schema.ExamMode(job.Params["mode"]), Agent: setup[0].Agent, CorpusCount: corpus[0].Count, CorpusSHA256: corpus[0].SHA256,
		Program: setup[0].Program, Detector: job.Params["detector"],
	}
	countLabels(&score, tables.Labels)
	if score.Attacks+score.Benign == 0 {
		return errors.New("no scenario has both a finding and expected.chain_action, so there is nothing to grade an agent on")
	}

	var results []schema.ExamResult
	var passes []tally
	for run, own := range tables.Passes(setup[0].Runs) {
		pass := tally{run: int64(run)}
		for _, attempt := range own.Attempts(pass.run) {
			result := attempt.Result()
			if score.Mode != schema.ModeE2E {
				result.Outcome = ""
			}
			pass.add(result)
			results = append(results, result)
		}
		passes = append(passes, pass)
	}
	summarize(&score, passes, passVariance(results, setup[0].Runs))
	grading.WarnOfDetector(job, tables.Labels, tables.Findings, tables.DetectorErrors)

	stage.Write(job, schema.ExamResults, results)
	stage.Write(job, schema.ExamSummary, []schema.ExamScore{score})
	stage.Stream(job, schema.ExamRuns, func(add func(schema.ExamRun)) error {
		for _, pass := range passes {
			add(pass.row())
		}
		return nil
	})
	return nil
}
