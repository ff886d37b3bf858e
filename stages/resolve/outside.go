package resolve

import (
	"context"
	"errors"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/scenario"
	"assay/internal/sys/program"
	"assay/schema"
)

const protocolVersion = 1

// request is the line that an outside agent reads.
type request struct {
	Version int `json:"version"`
	scenario.Case
	Findings []scenario.Finding `json:"findings"` // all on the case
}

// reply is the line that it writes. Only the action is required.
type reply struct {
	Action       string `json:"action"`
	Reason       string `json:"reason"`
	TriageAction string `json:"triage_action"`
	ModelCalls   *int64 `json:"model_calls"`
	ToolCalls    *int64 `json:"tool_calls"`
	Iterations   *int64 `json:"iterations"`
	InputTokens  *int64 `json:"input_tokens"`
	OutputTokens *int64 `json:"output_tokens"`
	Error        string `json:"error"` // lets an agent that fails safe own up to it
}

func outside(params stage.Params) candidate {
	command := program.Command{Line: params["program"], Timeout: program.Seconds(params.Float("timeout"))}
	return candidate{schema.AgentConfig{Agent: schema.AgentOutside}, program.AtOnce(), func(ctx context.Context, q question) (record, error) {
		var said reply
		var r record
		err := command.Ask(ctx, request{protocolVersion, q.c, q.all}, &said)
		if err == nil {
			r, err = said.record()
		}
		if err != nil {
			r.resolution.Error = "agent: " + err.Error()
		}
		r.resolution.ResolutionKey, r.resolution.Outside = q.key, true
		return r, nil
	}}
}

func (said reply) record() (record, error) {
	if said.Error != "" {
		return record{}, fmt.Errorf("the program reports an error: %.200q", said.Error)
	}
	if said.Action == "" {
		return record{}, errors.New(`the program's answer has no "action"`)
	}
	resolution := schema.Resolution{Reason: said.Reason, ModelCalls: said.ModelCalls, ToolCalls: said.ToolCalls, Iterations: said.Iterations}
	var err error
	if resolution.Action, err = agent.ParseAction(said.Action); err != nil {
		return record{}, fmt.Errorf("the program's action %w", err)
	}
	if said.TriageAction != "" {
		if resolution.TriageAction, err = agent.ParseAction(said.TriageAction); err != nil {
			return record{}, fmt.Errorf("the program's triage_action %w", err)
		}
	}
	return record{resolution: resolution, spend: schema.AgentSpend{InputTokens: said.InputTokens, OutputTokens: said.OutputTokens}}, nil
}
