// Package openai speaks Chat Completions, which vLLM, llama.cpp and most gateways serve too.
package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"assay/internal/model"
	"assay/internal/sys/digest"
)

type provider struct {
	chat     sdk.ChatCompletionService
	official bool
}

// New is a model.Provider.
func New(c model.Config, web *http.Client) (model.Model, error) {
	options := []option.RequestOption{option.WithBaseURL(c.BaseURL() + "/"), option.WithHTTPClient(web), option.WithMaxRetries(0)}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	// Unlike the SDK's client, a bare service does not read the environment.
	return &provider{sdk.NewChatCompletionService(options...), c.AtProvider()}, nil
}

func (p *provider) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	params, err := p.params(req)
	if err != nil {
		return model.Reply{}, err
	}
	resp, err := p.chat.New(ctx, params)
	if err != nil {
		return model.Reply{}, err
	}
	if resp == nil || len(resp.Choices) == 0 {
		return model.Reply{}, errors.New("the response holds no completion")
	}
	choice := resp.Choices[0]
	reply := model.Reply{Text: choice.Message.Content, Stop: model.StopDone, Usage: model.Usage{
		Input:  resp.Usage.PromptTokens,
		Cached: resp.Usage.PromptTokensDetails.CachedTokens,
		Output: resp.Usage.CompletionTokens,
	}}
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, model.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
	}
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		reply.Text, reply.Stop = choice.Message.Refusal, model.StopRefused
	case choice.FinishReason == "length", choice.FinishReason == "error", choice.FinishReason == "abort":
		reply.Stop = model.StopCutOff
	}
	return reply, nil
}

func (p *provider) params(req model.Request) (sdk.ChatCompletionNewParams, error) {
	params := sdk.ChatCompletionNewParams{Model: req.Model}
	if req.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(req.System))
	}
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, turns(message)...)
	}
	// The key sends requests with one prefix to one cache. Other servers may refuse the field.
	if req.CacheSystem && p.official {
		params.PromptCacheKey = sdk.String(digest.OfStrings(req.System).String()[:32])
	}
	if req.Temperature != nil {
		params.Temperature = sdk.Float(*req.Temperature)
	}
	if req.MaxTokens > 0 {
		params.MaxCompletionTokens = sdk.Int(int64(req.MaxTokens))
	}
	if req.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: sdk.Bool(true), Schema: req.Schema},
		}
	}
	for _, tool := range req.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		if err := json.Unmarshal(tool.Schema(), &function.Parameters); err != nil {
			return params, fmt.Errorf("parameters of tool %s: %w", tool.Name, err)
		}
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	return params, nil
}

// turns returns several messages for one with tool results, since each result is its own here.
func turns(message model.Message) []sdk.ChatCompletionMessageParamUnion {
	if message.Role == model.Assistant {
		var turn sdk.ChatCompletionAssistantMessageParam
		if message.Text != "" || len(message.Calls) == 0 {
			turn.Content.OfString = sdk.String(message.Text)
		}
		for _, call := range message.Calls {
			turn.ToolCalls = append(turn.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{
				OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
					ID:       call.ID,
					Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Object())},
				},
			})
		}
		return []sdk.ChatCompletionMessageParamUnion{{OfAssistant: &turn}}
	}
	var all []sdk.ChatCompletionMessageParamUnion
	for _, result := range message.Results {
		all = append(all, sdk.ToolMessage(result.Text, result.CallID))
	}
	if message.Text != "" || len(all) == 0 {
		all = append(all, sdk.UserMessage(message.Text))
	}
	return all
}
