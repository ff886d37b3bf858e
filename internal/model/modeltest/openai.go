package modeltest

import (
	"encoding/json"
	"errors"
	"net/http"

	"assay/internal/model"
)

// functionTool declares a tool to OpenAI or Ollama.
type functionTool struct {
	Type     string
	Function model.Tool
}

type openAIRequest struct {
	Model    string
	Messages []struct {
		Role, Content string
		Reasoning     string `json:"reasoning_content"`
		ToolCallID    string `json:"tool_call_id"`
		ToolCalls     []struct {
			ID, Type string
			Extra    struct{ Signature string } `json:"extra_content"`
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	Tools          []functionTool
	Temperature    *float64
	MaxTokens      int    `json:"max_completion_tokens"`
	Effort         string `json:"reasoning_effort"`
	ResponseFormat *struct {
		Type       string
		JSONSchema struct {
			Name   string
			Strict bool
			Schema json.RawMessage
		} `json:"json_schema"`
	} `json:"response_format"`
}

func readOpenAI(_ *http.Request, body []byte) (model.Request, error) {
	wire, err := strictly[openAIRequest](body)
	req := model.Request{Model: wire.Model, Temperature: wire.Temperature, MaxTokens: wire.MaxTokens, NoReasoning: wire.Effort == "none"}
	for _, m := range wire.Messages {
		message := model.Message{Text: m.Content}
		if m.Role == "tool" {
			message = model.Message{Results: []model.ToolResult{{CallID: m.ToolCallID, Text: m.Content}}}
		}
		for _, call := range m.ToolCalls {
			if call.ID == "" || call.Type != "function" {
				return req, errors.New("a tool call needs an id and the type function")
			}
			if m.Reasoning != thought || call.Extra.Signature != signature {
				return req, errors.New("a tool call came back without its reasoning or its signature")
			}
			message.Calls = append(message.Calls, model.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
		}
		addTurn(&req, m.Role, message)
	}
	if format := wire.ResponseFormat; format != nil {
		if format.Type != "json_schema" || format.JSONSchema.Name == "" {
			return req, errors.New("response_format needs the type json_schema and a name")
		}
		req.Schema = format.JSONSchema.Schema
		err = errors.Join(err, checkStrict(req.Schema))
	}
	return req, errors.Join(err, addTools(&req, wire.Tools))
}

func addTools(req *model.Request, tools []functionTool) error {
	for _, tool := range tools {
		if tool.Type != "function" {
			return errors.New("a tool needs the type function")
		}
		req.Tools = append(req.Tools, tool.Function)
	}
	return nil
}

// checkStrict holds a schema to the rules of structured output.
func checkStrict(raw json.RawMessage) error {
	var schema struct {
		Type                 json.RawMessage
		Properties           map[string]json.RawMessage
		Required             []string
		AdditionalProperties *bool
		Items                json.RawMessage
	}
	err := json.Unmarshal(raw, &schema)
	closed := schema.AdditionalProperties != nil && !*schema.AdditionalProperties
	if string(schema.Type) == `"object"` && (!closed || len(schema.Required) != len(schema.Properties)) {
		return errors.New("an object in a strict schema must require every property and allow no others")
	}
	for _, property := range schema.Properties {
		err = errors.Join(err, checkStrict(property))
	}
	if schema.Items != nil {
		err = errors.Join(err, checkStrict(schema.Items))
	}
	return err
}

func openAIReply(reply model.Reply) object {
	message := object{"role": "assistant", "content": reply.Text, "reasoning_content": thought}
	if reply.Stop == model.StopRefused {
		message["content"], message["refusal"] = nil, reply.Text
	}
	var calls []object
	for _, call := range reply.Calls {
		calls = append(calls, object{
			"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(call.Arguments)},
			"extra_content": object{"signature": signature},
		})
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	finish := map[model.Stop]string{model.StopDone: "stop", model.StopRefused: "stop", model.StopTools: "tool_calls", model.StopCutOff: "length"}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion", "model": reply.ServedBy,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish[reply.Stop]}},
		"usage": object{
			"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Total(),
			"prompt_tokens_details": object{"cached_tokens": reply.Usage.Cached},
		},
	}
}

func openAIFailure(_ int, message string) object {
	return object{"error": object{"message": message, "type": "api_error"}}
}
