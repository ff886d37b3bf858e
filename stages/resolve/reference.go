package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/model"
	"assay/internal/sys/fault"
	"assay/schema"
)

// scripted is the reference agent with a model that plays each case's script.
func scripted(job *stage.Job) (candidate, error) {
	base, setup, err := reference(job, func(agent.Tier) string { return string(schema.AgentScripted) })
	scripts := map[int64]schema.Script{}
	for _, script := range stage.Read(job, schema.Scripts) {
		scripts[script.Case] = script
	}
	return candidate{setup: setup, atOnce: runtime.GOMAXPROCS(0), answer: func(ctx context.Context, q question) (record, error) {
		script, ok := scripts[q.key.Case]
		if !ok {
			return record{}, fmt.Errorf("the scripts table has no row for case %d", q.key.Case)
		}
		player := base
		player.Model = agent.Scripted(script)
		return recordOf(player.Resolve(ctx, q.c, q.index)), nil
	}}, err
}

// live is the reference agent with a real model.
func live(job *stage.Job, connect model.Opener) (candidate, error) {
	client, config, err := connect()
	if err != nil {
		return candidate{}, err
	}
	a, setup, err := reference(job, func(tier agent.Tier) string { return cmp.Or(job.Params[modelParam(tier)], config.Model) })
	a.Model, a.Temperature = client, config.Temperature
	settings := fmt.Sprint(config.Provider, a.Models, a.Temperature, a.Consensus, a.Rules)
	// A finding has one request in flight at most, so its time holds no wait for a place under the limit.
	return candidate{setup: setup, settings: settings, atOnce: max(1, cap(config.Limit)), answer: func(ctx context.Context, q question) (record, error) {
		outcome := a.Resolve(ctx, q.c, q.index)
		// A wrong key or model is a mistake to mend. A dead endpoint is recorded, and voids the pass.
		if model.IsFatal(outcome.Err) && fault.Status(outcome.Err) == fault.StatusUsage {
			return record{}, outcome.Err
		}
		return recordOf(outcome), nil
	}}, err
}

// reference returns the agent that the job describes, still without a model.
func reference(job *stage.Job, modelOf func(agent.Tier) string) (agent.Agent, schema.AgentConfig, error) {
	rules, err := readRules(job.Files("rules"))
	a := agent.Agent{Models: map[agent.Tier]string{}, Consensus: job.Params.Int("consensus"), Rules: rules}
	var names []string
	for _, tier := range agent.Tiers() {
		if a.Models[tier] = modelOf(tier); !slices.Contains(names, a.Models[tier]) {
			names = append(names, a.Models[tier])
		}
	}
	setup := schema.AgentConfig{Agent: schema.AgentKind(job.Params["agent"]), Consensus: new(int64(a.Consensus)), Models: schema.ListOf(names)}
	return a, setup, err
}

func readRules(files []stage.Input) (agent.Rules, error) {
	if len(files) == 0 {
		return agent.Rules{}, nil
	}
	if len(files) > 1 {
		return agent.Rules{}, errors.New("give one rules file at most")
	}
	return artifact.Parse(files[0].File, agent.ParseRules)
}

func recordOf(o agent.Outcome) record {
	var r record
	var answered int64
	for seq, call := range o.Calls {
		if call.Answered {
			answered++
		}
		r.Calls = append(r.Calls, schema.AgentCall{
			Seq: int64(seq), Round: int64(call.Round), Tier: string(call.Tier), Model: call.Model,
			System: call.System, UserPrompt: call.Prompt, Tools: schema.ListOf(call.Tools), Reply: call.Reply, Error: textOf(call.Err),
		})
		for _, use := range call.ToolUses {
			r.Tools = append(r.Tools, schema.ToolCall{
				Seq: int64(seq), Tool: use.Name, Input: use.Input, Result: use.Result, Failed: use.Failed,
			})
		}
	}
	r.Resolution = schema.Resolution{
		Action: o.Action, Reason: o.Reason, Alert: o.Alert, TriageAction: o.TriageAction,
		ForceEscalated: o.Route != "", RouteID: o.Route, Error: textOf(o.Err),
		ModelCalls: &answered, ToolCalls: new(int64(o.ToolCalls)), Iterations: new(int64(o.Iterations)),
	}
	// A server that answered and reported no tokens leaves them unknown.
	if answered == 0 || o.Usage.Total() > 0 {
		r.Spend.InputTokens, r.Spend.OutputTokens = new(o.Usage.Input), new(o.Usage.Output)
	}
	return r
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
