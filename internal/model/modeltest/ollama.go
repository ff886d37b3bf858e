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
		Role, Content string
		ToolName      string                              `json:"tool_name"`
		ToolCalls     []struct{ Function model.ToolCall } `json:"tool_calls"`
	}
	Tools            []functionTool
	Format           json.RawMessage
	Stream, Truncate *bool
	Options          struct {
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
		for _, call := range m.ToolCalls {
			message.Calls = append(message.Calls, call.Function)
		}
		addTurn(&req, m.Role, message)
	}
	switch {
	case wire.Stream == nil || *wire.Stream:
		err = errors.Join(err, errors.New("the reply would be streamed"))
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
		"message": object{"role": "assistant", "content": reply.Text, "tool_calls": calls},
		"done":    true, "done_reason": reason, "prompt_eval_count": reply.Usage.Input, "eval_count": reply.Usage.Output,
	}
}

func ollamaFailure(_ int, message string) object { return object{"error": message} }
