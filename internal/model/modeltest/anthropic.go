package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"assay/internal/model"
)

type anthropicBlock struct {
	Type, Text          string
	CacheControl        *struct{ Type string } `json:"cache_control"`
	Thinking, Signature string
	ID, Name            string
	Input               json.RawMessage
	ToolUseID           string `json:"tool_use_id"`
	IsError             bool   `json:"is_error"`
	Content             []anthropicBlock
}

type anthropicRequest struct {
	Model       string
	MaxTokens   int `json:"max_tokens"`
	Temperature *float64
	System      []anthropicBlock
	Messages    []struct {
		Role    model.Role
		Content []anthropicBlock
	}
	Tools []struct {
		Name, Description string
		InputSchema       json.RawMessage `json:"input_schema"`
	}
	OutputConfig *struct {
		Format struct {
			Type   string
			Schema json.RawMessage
		}
	} `json:"output_config"`
}

func readAnthropic(r *http.Request, body []byte) (model.Request, error) {
	wire, err := strictly[anthropicRequest](body)
	req := model.Request{Model: wire.Model, Temperature: wire.Temperature, MaxTokens: wire.MaxTokens}
	if r.Header.Get("Anthropic-Version") != "2023-06-01" || wire.MaxTokens < 1 {
		return req, errors.Join(err, errors.New("a request needs max_tokens and the version 2023-06-01"))
	}
	for _, block := range wire.System {
		req.System += block.Text
		req.CacheSystem = block.CacheControl != nil && block.CacheControl.Type == "ephemeral"
	}
	for _, m := range wire.Messages {
		message := model.Message{Role: m.Role}
		for _, block := range m.Content {
			switch {
			case block.Type == "text" && strings.TrimSpace(block.Text) != "":
				message.Text += block.Text
			case block.Type == "thinking" && block.Thinking == thought && block.Signature == signature:
			case block.Type == "tool_use" && m.Content[0].Type == "thinking" && block.ID != "" && strings.HasPrefix(string(block.Input), "{"):
				message.Calls = append(message.Calls, model.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
			case block.Type == "tool_result" && len(block.Content) == 1 && message.Text == "":
				message.Results = append(message.Results, model.ToolResult{CallID: block.ToolUseID, Text: block.Content[0].Text, IsError: block.IsError})
			default:
				return req, fmt.Errorf("a block of type %q is empty or out of place", block.Type)
			}
		}
		req.Messages = append(req.Messages, message)
	}
	for _, tool := range wire.Tools {
		req.Tools = append(req.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema})
	}
	if wire.OutputConfig != nil {
		if wire.OutputConfig.Format.Type != "json_schema" {
			return req, errors.New("output_config.format needs the type json_schema")
		}
		req.Schema = wire.OutputConfig.Format.Schema
		err = errors.Join(err, checkStrict(req.Schema))
	}
	return req, err
}

func anthropicReply(reply model.Reply) object {
	content := []object{{"type": "thinking", "thinking": thought, "signature": signature}}
	if reply.Text != "" {
		content = append(content, object{"type": "text", "text": reply.Text})
	}
	for _, call := range reply.Calls {
		content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments})
	}
	stop := map[model.Stop]string{model.StopDone: "end_turn", model.StopRefused: "refusal", model.StopTools: "tool_use", model.StopCutOff: "max_tokens"}
	return object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": reply.ServedBy, "content": content, "stop_reason": stop[reply.Stop],
		"usage": object{
			"input_tokens": reply.Usage.Input - reply.Usage.Cached - reply.Usage.Written, "cache_read_input_tokens": reply.Usage.Cached,
			"cache_creation_input_tokens": reply.Usage.Written, "output_tokens": reply.Usage.Output,
		},
	}
}

func anthropicFailure(_ int, message string) object {
	return object{"type": "error", "error": object{"type": "api_error", "message": message}}
}
