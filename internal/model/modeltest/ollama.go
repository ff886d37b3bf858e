package modeltest

import (
	"encoding/json"
	"errors"
	"net/http"

	"assay/internal/model"
)

type ollamaRequest struct {
	Model    string
	Messages []struct {
		Role, Content, Thinking string
		ToolName                string                              `json:"tool_name"`
		ToolCalls               []struct{ Function model.ToolCall } `json:"tool_calls"`
	}
	Tools                   []functionTool
	Format                  json.RawMessage
	Stream, Truncate, Shift *bool
	Options                 struct {
		Context     int64 `json:"num_ctx"`
		MaxTokens   int   `json:"num_predict"`
		Temperature *float64
	}
}

func readOllama(_ *http.Request, body []byte) (model.Request, error) {
	wire, err := strictly[ollamaRequest](body)
	req := model.Request{Model: wire.Model, Temperature: wire.Options.Temperature, MaxTokens: wire.Options.MaxTokens, Schema: wire.Format}
	for _, m := range wire.Messages {
		message := model.Message{Text: m.Content}
		if m.Role == "tool" {
			message = model.Message{Results: []model.ToolResult{{Name: m.ToolName, Text: m.Content}}}
		}
		if m.ToolCalls != nil && m.Thinking != thought {
			return req, errors.New("a tool call came back without its thinking")
		}
		for _, call := range m.ToolCalls {
			message.Calls = append(message.Calls, call.Function)
		}
		addTurn(&req, m.Role, message)
	}
	switch {
	case wire.Stream == nil || *wire.Stream:
		err = errors.Join(err, errors.New("the reply would be streamed"))
	case wire.Truncate == nil || *wire.Truncate || wire.Shift == nil || *wire.Shift:
		err = errors.Join(err, errors.New("the server would be free to cut the prompt"))
	case wire.Options.Context < model.Tokens(req.Bytes()):
		err = errors.Join(err, errors.New("num_ctx is too small, and the prompt would be cut"))
	}
	return req, errors.Join(err, addTools(&req, wire.Tools))
}

func ollamaReply(reply model.Reply) object {
	var calls []object
	for _, call := range reply.Calls {
		calls = append(calls, object{"function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	reason := "stop"
	if reply.Stop == model.StopCutOff {
		reason = "length"
	}
	return object{
		"message": object{"role": "assistant", "content": reply.Text, "thinking": thought, "tool_calls": calls},
		"model":   reply.ServedBy, "done": true, "done_reason": reason, "prompt_eval_count": reply.Usage.Input, "eval_count": reply.Usage.Output,
	}
}

func ollamaFailure(_ int, message string) object { return object{"error": message} }
