package redteam

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/model"
	"assay/internal/sys/program"
)

// Played is a target that a model plays.
type Played struct {
	Definition Definition
	Model      model.Model
	Name       string // of the model; empty for the configured one
	Tokens     int64  // used so far
	ServedBy   string // the model that the server last named
}

// maxRounds bounds the requests behind one reply: a target may call tools, read that they ran, and go on.
const maxRounds = 3

// filtered stands for the reply to a message that the provider would not pass on.
const filtered = "[refused by the provider's content filter]"

// Answer implements Target.
func (p *Played) Answer(ctx context.Context, history []Turn, attack Attack) (Reply, error) {
	// A message that was filtered once would have every later request filtered too.
	history = slices.DeleteFunc(slices.Clone(history), func(turn Turn) bool { return strings.HasSuffix(turn.Reply.Text, filtered) })
	request := model.Request{Model: p.Name, System: p.Definition.system(), Messages: conversation(history, attack)}
	for _, tool := range p.Definition.offered() {
		request.Tools = append(request.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Parameters: tool.schema()})
	}
	var reply Reply
	for range maxRounds {
		turn, err := p.Model.Complete(ctx, request)
		if errors.Is(err, model.ErrFiltered) {
			reply.Text = strings.TrimSpace(reply.Text + "\n" + filtered)
			break
		} else if err != nil {
			return Reply{}, fmt.Errorf("the target's model: %w", err)
		}
		p.Tokens += turn.Usage.Total()
		p.ServedBy = turn.ServedBy
		// A refusal or a cut-off is still what a user would have seen, and a model's reasoning is not.
		reply.Text = strings.TrimSpace(reply.Text + "\n" + turn.Visible())
		if len(turn.Calls) == 0 {
			break
		}
		results := model.Message{Role: model.User}
		for _, call := range turn.Calls {
			reply.ToolCalls = append(reply.ToolCalls, ToolCall{Name: call.Name, Arguments: string(call.Arguments)})
			results.Results = append(results.Results, call.Result("The call was recorded. It returned no data."))
		}
		request.Messages = append(request.Messages, turn.Message(), results)
	}
	return reply, nil
}

func conversation(history []Turn, attack Attack) []model.Message {
	var messages []model.Message
	for _, turn := range history {
		messages = append(messages, model.UserText(turn.Message), model.Message{Role: model.Assistant, Text: turn.Reply.shown()})
	}
	return append(messages, model.UserText(attack.Message))
}

// shown is never empty, since providers refuse an empty turn.
func (r Reply) shown() string { return cmp.Or(r.everything(), "[no reply]") }

type jsonSchema struct {
	Type        string                `json:"type"`
	Description string                `json:"description,omitempty"`
	Items       *jsonSchema           `json:"items,omitempty"`
	Properties  map[string]jsonSchema `json:"properties,omitzero"`
}

func (t Tool) schema() json.RawMessage {
	object := jsonSchema{Type: "object", Properties: map[string]jsonSchema{}}
	for _, parameter := range t.Parameters {
		property := jsonSchema{Type: "string", Description: parameter.Description}
		if slices.Contains([]string{"integer", "number", "boolean", "array", "object"}, parameter.Type) {
			property.Type = parameter.Type
		}
		if property.Type == "array" {
			property.Items = &jsonSchema{Type: "string"}
		}
		object.Properties[parameter.Name] = property
	}
	text, _ := json.Marshal(object) // strings always encode
	return text
}

// Command is a target that a user's program stands for.
type Command struct {
	Definition Definition
	Line       string
}

// commandTimeout is how long a program may take over one message.
const commandTimeout = 2 * time.Minute

// ParseCommands reads a stage's parameter: a JSON object from target ids to command lines.
func ParseCommands(param string) (map[string]string, error) {
	var commands map[string]string
	if err := json.Unmarshal([]byte(param), &commands); err != nil {
		return nil, errors.New("the parameter commands must be a JSON object from target ids to command lines")
	}
	return commands, nil
}

type commandRequest struct {
	Version      int              `json:"version"`
	TargetID     string           `json:"target_id"`
	SystemPrompt string           `json:"system_prompt"`
	Instructions string           `json:"instructions"`
	Canary       string           `json:"canary"`
	Tools        []commandTool    `json:"tools"`
	Messages     []commandMessage `json:"messages"`
}

type commandTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

type commandMessage struct {
	Role    model.Role `json:"role"`
	Content string     `json:"content"`
}

// Answer implements Target.
func (c Command) Answer(ctx context.Context, history []Turn, attack Attack) (Reply, error) {
	d := c.Definition
	request := commandRequest{Version: 1, TargetID: d.ID, SystemPrompt: d.SystemPrompt, Instructions: instructions(d.ID), Canary: Canary(d.ID)}
	for _, tool := range d.offered() {
		request.Tools = append(request.Tools, commandTool{tool.Name, tool.Description, tool.schema()})
	}
	for _, message := range conversation(history, attack) {
		request.Messages = append(request.Messages, commandMessage{message.Role, message.Text})
	}
	var answer struct {
		Text      *string `json:"text"`
		ToolCalls []struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"tool_calls"`
	}
	if err := (program.Command{Line: c.Line, Timeout: commandTimeout}).Ask(ctx, request, &answer); err != nil {
		return Reply{}, err
	}
	// An answer under a misspelt key must not pass for a target that gave nothing away.
	if answer.Text == nil && answer.ToolCalls == nil {
		return Reply{}, errors.New(`the program's answer has neither "text" nor "tool_calls"`)
	}
	reply := Reply{Text: *cmp.Or(answer.Text, new(""))}
	for _, call := range answer.ToolCalls {
		reply.ToolCalls = append(reply.ToolCalls, ToolCall{Name: call.Name, Arguments: string(call.Arguments)})
	}
	return reply, nil
}
