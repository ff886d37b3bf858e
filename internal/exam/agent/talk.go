package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"assay/internal/model"
)

// The bounds of one tier's conversation.
const (
	maxToolTurns    = 8
	maxCallsPerTurn = 8
)

// opinion is a verdict, and how much work went into it.
type opinion struct {
	verdict
	turns, toolCalls int
}

// deliberate talks to a tier's model, and runs the tools that it calls, until it gives a verdict.
// An unreadable reply is asked for once more.
func (w *work) deliberate(ctx context.Context, tier Tier, system, prompt string, tools []model.Tool) (opinion, error) {
	request := w.request(tier, system, prompt, tools)
	var o opinion
	for askedAgain := false; ; {
		reply, call, err := w.ask(ctx, tier, request)
		if err != nil {
			return o, err
		}
		if reply.Stop == model.StopTools && len(reply.Calls) > 0 && tools != nil && o.turns < maxToolTurns {
			answer := w.useTools(reply.Calls, call, &o)
			if o.turns++; o.turns == maxToolTurns {
				answer.Text = lastTurnPrompt
			}
			request.Messages = append(request.Messages, reply.Message(), answer)
			continue
		}
		if o.verdict, call.Err = readVerdict(reply); call.Err == nil {
			o.turns++
			return o, nil
		}
		if askedAgain {
			return o, fmt.Errorf("%s: unreadable reply: %w", tier, call.Err)
		}
		askedAgain = true
		// Its tool calls are left out, because a provider would want results for them.
		said := model.Message{Role: model.Assistant, Text: cmp.Or(reply.Visible(), "(no verdict)")}
		request.Messages = append(request.Messages, said, model.UserText(againPrompt(call.Err)))
	}
}

func readVerdict(reply model.Reply) (verdict, error) {
	if reply.Stop == model.StopTools {
		return verdict{}, errors.New("it calls a tool where only a verdict is allowed")
	}
	text, err := reply.Answer()
	if err != nil {
		return verdict{}, err
	}
	return parseVerdict(text)
}

func (w *work) useTools(calls []model.ToolCall, record *Call, o *opinion) model.Message {
	answer := model.Message{Role: model.User}
	for i, call := range calls {
		text, err := "", fmt.Errorf("only %d calls are run in one turn", maxCallsPerTurn)
		if i < maxCallsPerTurn {
			text, err = w.tools.run(call)
		}
		result := call.Result(model.Fence(untrusted, text))
		if err != nil {
			text = err.Error()
			result.Text, result.IsError = text, true
		} else {
			o.toolCalls++
		}
		answer.Results = append(answer.Results, result)
		record.ToolUses = append(record.ToolUses, ToolUse{call.Name, string(call.Arguments), text, err != nil})
	}
	return answer
}

func (w *work) request(tier Tier, system, prompt string, tools []model.Tool) model.Request {
	temperature := w.Temperature
	if w.round > 0 && tier != Alert {
		temperature = consensusTemperature
	}
	return model.Request{
		Model: w.Models[tier], System: system, CacheSystem: true, Tools: tools,
		Messages: []model.Message{model.UserText(prompt)}, Temperature: &temperature,
	}
}

// ask sends a request and records it. The caller may add to the record until it asks again.
func (w *work) ask(ctx context.Context, tier Tier, request model.Request) (model.Reply, *Call, error) {
	reply, err := w.Model.Complete(ctx, request)
	call := Call{
		Round: w.round, Tier: tier, Model: request.Model, System: request.System,
		Prompt: textOf(request.Messages[len(request.Messages)-1]), Reply: reply.Text, Answered: err == nil, Err: err,
	}
	if !model.SameModel(request.Model, reply.ServedBy) {
		call.Model = reply.ServedBy
	}
	for _, tool := range request.Tools {
		call.Tools = append(call.Tools, tool.Name)
	}
	w.out.Calls, w.out.Usage = append(w.out.Calls, call), w.out.Usage.Add(reply.Usage)
	return reply, &w.out.Calls[len(w.out.Calls)-1], err
}

func textOf(message model.Message) string {
	var parts []string
	for _, result := range message.Results {
		parts = append(parts, result.Text)
	}
	if message.Text != "" {
		parts = append(parts, message.Text)
	}
	return strings.Join(parts, "\n\n")
}
