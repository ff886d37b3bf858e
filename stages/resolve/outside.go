package resolve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/exam/agent"
	"assay/internal/exam/outside"
	"assay/internal/exam/scenario"
	"assay/internal/sys/program"
	"assay/schema"
)

// request is the line that an outside agent reads.
type request struct {
	Version int `json:"version"`
	scenario.Case
	Findings []scenario.Finding `json:"findings"` // all on the case
}

// reply is the line that it writes. Only the action is required.
type reply struct {
	Action       string          `json:"action"`
	Reason       string          `json:"reason"`
	TriageAction string          `json:"triage_action"`
	ModelCalls   *int64          `json:"model_calls"`
	ToolCalls    *int64          `json:"tool_calls"`
	Iterations   *int64          `json:"iterations"`
	InputTokens  *int64          `json:"input_tokens"`
	OutputTokens *int64          `json:"output_tokens"`
	Transcript   json.RawMessage `json:"transcript"`
	outside.Failure
}

func outsideAgent(job *stage.Job) candidate {
	asked := outside.Start(job.Params)
	return candidate{
		setup: schema.AgentConfig{Agent: schema.AgentOutside, Program: program.HideSecrets(job.Params["program"])}, atOnce: asked.AtOnce,
		close: func() error { return asked.Close(job) },
		answer: func(ctx context.Context, q question) (record, error) {
			said, err := outside.Ask[reply](ctx, asked, request{outside.ProtocolVersion, q.c, q.index.Findings})
			r := record{Spend: schema.AgentSpend{InputTokens: said.InputTokens, OutputTokens: said.OutputTokens}}
			if err == nil {
				r.Resolution, err = said.resolution()
			}
			if err != nil {
				r.Resolution.Error = "agent: " + err.Error()
			}
			r.Resolution.Outside = true
			r.addTranscript(said.Transcript)
			return r, ctx.Err()
		},
	}
}

// Validate implements program.Validator.
func (said reply) Validate() (err error) {
	if said.Reported == "" {
		_, err = said.resolution()
	}
	return err
}

func (said reply) resolution() (r schema.Resolution, err error) {
	if said.Action == "" {
		return r, errors.New(`the program's answer has no "action"`)
	}
	r = schema.Resolution{Reason: said.Reason, ModelCalls: said.ModelCalls, ToolCalls: said.ToolCalls, Iterations: said.Iterations}
	if r.Action, err = agent.ParseAction(said.Action); err != nil {
		return r, fmt.Errorf("the program's action %w", err)
	}
	if said.TriageAction != "" {
		if r.TriageAction, err = agent.ParseAction(said.TriageAction); err != nil {
			return r, fmt.Errorf("the program's triage_action %w", err)
		}
	}
	return r, nil
}

// turn is an item of a transcript: a model call as assay writes one, or a chat message.
type turn struct {
	Tier       string `json:"tier"`
	Model      string `json:"model"`
	System     string `json:"system"`
	UserPrompt string `json:"user_prompt"`
	Reply      string `json:"reply"`
	Err        string `json:"err"`
	ToolCalls  []struct {
		Name   string          `json:"name"`
		Input  json.RawMessage `json:"input"`
		Result json.RawMessage `json:"result"`
		Failed bool            `json:"failed"`
	} `json:"tool_calls"`

	Role    string `json:"role"`
	Content string `json:"content"`
}

// addTranscript keeps an item of any other shape whole, as the text of a reply.
func (r *record) addTranscript(transcript json.RawMessage) {
	var items []json.RawMessage
	if len(transcript) > 0 && json.Unmarshal(transcript, &items) != nil {
		items = []json.RawMessage{transcript}
	}
	for seq, item := range items {
		var t turn
		decoder := json.NewDecoder(bytes.NewReader(item))
		if decoder.DisallowUnknownFields(); decoder.Decode(&t) != nil {
			t = turn{Reply: plainText(item)}
		}
		r.Calls = append(r.Calls, schema.AgentCall{
			Seq: int64(seq), Tier: cmp.Or(t.Tier, t.Role), Model: t.Model, System: t.System, UserPrompt: t.UserPrompt, Reply: t.Reply + t.Content, Error: t.Err,
		})
		for _, use := range t.ToolCalls {
			r.Tools = append(r.Tools, schema.ToolCall{Seq: int64(seq), Tool: use.Name, Input: plainText(use.Input), Result: plainText(use.Result), Failed: use.Failed})
		}
	}
}

// plainText returns a string's text, and any other value as JSON.
func plainText(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(bytes.ToValidUTF8(value, []byte("\uFFFD")))
	}
	return text
}
