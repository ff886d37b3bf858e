// Package resolve puts each finding before an agent, once per pass. It is never handed a label.
package resolve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/model"
	"assay/internal/sys/progress"
	"assay/schema"
)

// New returns the stage. An agent that takes its time gets a bar on console, if that is a terminal.
func New(connect model.Opener, console io.Writer) stage.Stage {
	params := []stage.Param{
		{Name: "agent", Type: stage.String, Default: string(schema.AgentScripted), Help: "who gives the verdicts",
			Choices: []string{string(schema.AgentScripted), string(schema.AgentModel), string(schema.AgentOutside)}},
		{Name: "runs", Type: stage.Int, Default: "3", Help: "passes over the findings"},
		{Name: "consensus", Type: stage.Int, Default: "3", Help: "further rounds that must agree with a resolve"},
		{Name: "program", Type: stage.String, Help: "the outside agent's command line"},
		{Name: "timeout", Type: stage.Float, Default: "60", Help: "its time limit for one finding, in seconds"},
	}
	for _, tier := range agent.Tiers() {
		params = append(params, stage.Param{Name: modelParam(tier), Type: stage.String, Help: "this tier's model, if not the configured one"})
	}
	return stage.Stage{
		Name:    "resolve",
		Version: 1,
		Summary: "Have an agent resolve or escalate each finding",
		Params:  params,
		Inputs: []stage.Port{
			stage.Table(schema.Cases), stage.Table(schema.CaseFindings), stage.Table(schema.Scripts).OrNone(), stage.Files("rules"),
		},
		Outputs: []stage.Port{
			stage.Table(schema.AgentSetup), stage.Table(schema.Resolutions),
			stage.Table(schema.AgentCalls), stage.Table(schema.ToolCalls), stage.Table(schema.AgentUsage),
		},
		Volatile: func(params stage.Params) bool { return params["agent"] != string(schema.AgentScripted) },
		Run:      func(ctx context.Context, job *stage.Job) error { return run(ctx, job, connect, console) },
	}
}

func modelParam(tier agent.Tier) string { return string(tier) + "_model" }

// question is one finding in one pass.
type question struct {
	key schema.ResolutionKey
	c   scenario.Case
	all []scenario.Finding // on the same case
}

// record is all the rows about one question.
type record struct {
	resolution schema.Resolution
	calls      []schema.AgentCall
	tools      []schema.ToolCall
	spend      schema.AgentSpend
}

// candidate is the agent under test.
type candidate struct {
	setup  schema.AgentConfig
	atOnce int
	// answer records a failure on one question in its resolution. An error stops the exam.
	answer func(context.Context, question) (record, error)
}

func run(ctx context.Context, job *stage.Job, connect model.Opener, console io.Writer) error {
	runs := int64(job.Params.Int("runs"))
	if runs < 1 || job.Params.Int("consensus") < 0 {
		return errors.New("runs must be at least 1, and consensus at least 0")
	}
	questions, err := readQuestions(job, runs)
	if err != nil {
		return err
	}
	tested, err := choose(job, connect)
	if err != nil {
		return err
	}
	records, err := tested.answerAll(ctx, questions, console)
	if err != nil {
		return err
	}

	tested.setup.Runs = runs
	var resolutions []schema.Resolution
	var calls []schema.AgentCall
	var tools []schema.ToolCall
	var spends []schema.AgentSpend
	for _, r := range records {
		resolutions, calls, tools = append(resolutions, r.resolution), append(calls, r.calls...), append(tools, r.tools...)
		// A scripted run is cached, so no clock may reach its output.
		if tested.setup.Agent != schema.AgentScripted {
			spends = append(spends, r.spend)
		}
	}
	stage.Write(job, schema.AgentSetup, []schema.AgentConfig{tested.setup})
	stage.Write(job, schema.Resolutions, resolutions)
	stage.Write(job, schema.AgentCalls, calls)
	stage.Write(job, schema.ToolCalls, tools)
	stage.Write(job, schema.AgentUsage, spends)
	return nil
}

func choose(job *stage.Job, connect model.Opener) (candidate, error) {
	kind := schema.AgentKind(job.Params["agent"])
	if (kind == schema.AgentOutside) != (job.Params["program"] != "") {
		return candidate{}, fmt.Errorf("the parameters agent=%s and program go together", schema.AgentOutside)
	}
	switch kind {
	case schema.AgentOutside:
		return outside(job.Params), nil
	case schema.AgentModel:
		return live(job, connect)
	}
	return scripted(job)
}

func readQuestions(job *stage.Job, runs int64) ([]question, error) {
	byCase := casetable.ByCase(stage.Read(job, schema.CaseFindings))
	var once []question
	for _, row := range stage.Read(job, schema.Cases) {
		c, err := casetable.Case(row)
		if err != nil {
			return nil, err
		}
		all := make([]scenario.Finding, len(byCase[row.Case]))
		for i, finding := range byCase[row.Case] {
			if all[i], err = casetable.Finding(finding); err != nil {
				return nil, err
			}
			c.Finding = all[i]
			once = append(once, question{schema.ResolutionKey{Case: row.Case, FindingID: finding.FindingID}, c, all})
		}
	}
	var questions []question
	for run := range runs {
		for _, q := range once {
			q.key.Run = run
			questions = append(questions, q)
		}
	}
	return questions, job.Err()
}

func (c candidate) answerAll(ctx context.Context, questions []question, console io.Writer) ([]record, error) {
	records := make([]record, len(questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.atOnce)
	bar := progress.Bar{Out: console, Label: "deciding"}
	defer bar.Close()
	if bar.Expect(int64(len(questions))); c.setup.Agent != schema.AgentScripted {
		bar.Show()
	}
	for i, q := range questions {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			start := time.Now()
			records[i], err = c.answer(ctx, q)
			records[i].spend.ResolutionKey, records[i].spend.WallMillis = q.key, time.Since(start).Milliseconds()
			bar.Done()
			return err
		})
	}
	return records, group.Wait()
}
