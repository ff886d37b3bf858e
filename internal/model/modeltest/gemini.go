package modeltest

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"assay/internal/model"
)

type geminiContent struct {
	Role  string
	Parts []struct {
		Text             string
		Thought          bool
		ThoughtSignature []byte
		FunctionCall     *struct {
			ID, Name string
			Args     json.RawMessage
		}
		FunctionResponse *struct {
			ID, Name string
			Response struct{ Output, Error string }
		}
	}
}

type geminiRequest struct {
	Contents          []geminiContent
	SystemInstruction geminiContent
	Tools             []struct {
		FunctionDeclarations []struct {
			Name, Description    string
			ParametersJSONSchema json.RawMessage
		}
	}
	GenerationConfig struct {
		Temperature        *float64
		MaxOutputTokens    int
		ResponseMIMEType   string
		ResponseJSONSchema json.RawMessage
	}
}

func readGemini(r *http.Request, body []byte) (model.Request, error) {
	wire, err := strictly[geminiRequest](body)
	config := wire.GenerationConfig
	_, name, _ := strings.Cut(strings.TrimSuffix(r.URL.Path, ":generateContent"), "/v1beta/models/")
	req := model.Request{Model: name, Temperature: config.Temperature, MaxTokens: config.MaxOutputTokens, Schema: config.ResponseJSONSchema}
	if req.Schema != nil && config.ResponseMIMEType != "application/json" {
		return req, errors.New("a response schema needs the type application/json")
	}
	for _, part := range wire.SystemInstruction.Parts {
		req.System += part.Text
	}
	for _, content := range wire.Contents {
		message := model.Message{Role: map[string]model.Role{"user": model.User, "model": model.Assistant}[content.Role]}
		for _, part := range content.Parts {
			if !part.Thought {
				message.Text += part.Text
			}
			if call := part.FunctionCall; call != nil {
				if string(part.ThoughtSignature) != signature {
					return req, errors.New("a function call came back without its thought signature")
				}
				message.Calls = append(message.Calls, model.ToolCall{ID: call.ID, Name: call.Name, Arguments: call.Args})
			}
			if result := part.FunctionResponse; result != nil {
				message.Results = append(message.Results, model.ToolResult{
					CallID: result.ID, Name: result.Name, Text: result.Response.Output + result.Response.Error, IsError: result.Response.Error != "",
				})
			}
		}
		req.Messages = append(req.Messages, message)
	}
	for _, tool := range wire.Tools {
		for _, function := range tool.FunctionDeclarations {
			req.Tools = append(req.Tools, model.Tool{Name: function.Name, Description: function.Description, Parameters: function.ParametersJSONSchema})
		}
	}
	return req, err
}

func geminiReply(reply model.Reply) object {
	parts := []object{{"text": thought, "thought": true}}
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Name, "args": call.Arguments}, "thoughtSignature": []byte(signature)})
	}
	finish := map[model.Stop]string{model.StopDone: "STOP", model.StopRefused: "SAFETY", model.StopTools: "STOP", model.StopCutOff: "MAX_TOKENS"}
	return object{
		"candidates":   []object{{"content": object{"role": "model", "parts": parts}, "finishReason": finish[reply.Stop]}},
		"modelVersion": reply.ServedBy,
		"usageMetadata": object{
			"promptTokenCount": reply.Usage.Input, "cachedContentTokenCount": reply.Usage.Cached, "candidatesTokenCount": reply.Usage.Output,
		},
	}
}

func geminiFailure(status int, message string) object {
	return object{"error": object{"code": status, "message": message}}
}
