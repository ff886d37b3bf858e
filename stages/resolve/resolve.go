// Package resolve puts each finding before an agent, once per pass. It is never handed a label.
package resolve

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/outside"
	"assay/internal/model"
	"assay/schema"
)

// New returns the stage. An agent that takes its time gets a bar on console, if that is a terminal.
func New(connect model.Opener, console io.Writer) stage.Stage {
	return WithJournal(connect, console, nil)
}

// WithJournal is New for a stage that keeps the answers in journal, and takes earlier ones from it.
func WithJournal(connect model.Opener, console io.Writer, journal *outside.Journal) stage.Stage {
	params := []stage.Param{
		{Name: "agent", Type: stage.String, Default: string(schema.AgentScripted), Help: "who gives the verdicts",
			Choices: []string{string(schema.AgentScripted), string(schema.AgentModel), string(schema.AgentOutside)}},
		{Name: "runs", Type: stage.Int, Default: "3", Help: "passes over the findings"},
		{Name: "consensus", Type: stage.Int, Default: "3", Help: "further rounds that must agree with a resolve"},
	}
	params = append(params, outside.Params...)
	for _, tier := range agent.Tiers() {
		params = append(params, stage.Param{Name: modelParam(tier), Type: stage.String, Help: "this tier's model, if not the configured one"})
	}
	return stage.Stage{
		Name:    "resolve",
		Version: 2,
		Summary: "Have an agent resolve or escalate each finding",
		Params:  params,
		Inputs: []stage.Port{
			stage.Table(schema.Cases), stage.Table(schema.CaseFindings), stage.Table(schema.Scripts).OrNone(), stage.Files("rules"),
		},
		Outputs: []stage.Port{
			stage.Table(schema.AgentSetup), stage.Table(schema.Resolutions),
			stage.Table(schema.AgentCalls), stage.Table(schema.ToolCalls), stage.Table(schema.AgentUsage), stage.Table(schema.Problems),
		},
		Volatile: func(params stage.Params) bool { return params["agent"] != string(schema.AgentScripted) },
		Run:      func(ctx context.Context, job *stage.Job) error { return run(ctx, job, connect, console, journal) },
	}
}

func modelParam(tier agent.Tier) string { return string(tier) + "_model" }

// candidate is the agent under test.
type candidate struct {
	setup    schema.AgentConfig
	settings string // what else its answers depend on
	atOnce   int
	// answer records a failure on one question in its resolution. An error stops the exam.
	answer func(context.Context, question) (record, error)
	close  func() error // or nil
}

func run(ctx context.Context, job *stage.Job, connect model.Opener, console io.Writer, journal *outside.Journal) error {
	runs, consensus := job.Params.Int("runs"), job.Params.Int("consensus")
	if runs < 1 || consensus < 0 || max(runs, consensus) > agent.MaxRuns {
		return fmt.Errorf("runs must be from 1 to %[1]d, and consensus from 0 to %[1]d", agent.MaxRuns)
	}
	tested, err := choose(job, connect)
	if err = cmp.Or(err, job.Err()); err != nil {
		return err
	}
	if err := journal.Open(); err != nil {
		return err
	}
	tested.setup.Runs = int64(runs)

	// Transcripts are most of the bytes, and go to their tables as they come.
	var resolutions []schema.Resolution
	var spends []schema.AgentSpend
	stage.Stream(job, schema.AgentCalls, func(addCall func(schema.AgentCall)) error {
		stage.Stream(job, schema.ToolCalls, func(addTool func(schema.ToolCall)) error {
			return tested.answerAll(ctx, job, journal, console, func(r record) error {
				for _, call := range r.Calls {
					addCall(call)
				}
				for _, use := range r.Tools {
					addTool(use)
				}
				// A scripted run is cached, so no clock may reach its output.
				if resolutions = append(resolutions, r.Resolution); tested.setup.Agent != schema.AgentScripted {
					spends = append(spends, r.Spend)
				}
				return nil
			})
		})
		return job.Err()
	})
	stage.Write(job, schema.AgentSetup, []schema.AgentConfig{tested.setup})
	stage.Write(job, schema.Resolutions, resolutions)
	stage.Write(job, schema.AgentUsage, spends)
	if tested.close != nil {
		return tested.close()
	}
	return nil
}

func choose(job *stage.Job, connect model.Opener) (candidate, error) {
	kind := schema.AgentKind(job.Params["agent"])
	if (kind == schema.AgentOutside) != (job.Params["program"] != "") {
		return candidate{}, fmt.Errorf("the parameters agent=%s and program go together", schema.AgentOutside)
	}
	switch kind {
	case schema.AgentOutside:
		return outsideAgent(job), nil
	case schema.AgentModel:
		return live(job, connect)
	}
	return scripted(job)
}
