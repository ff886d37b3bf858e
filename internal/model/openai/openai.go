// Package openai speaks Chat Completions, which vLLM, llama.cpp and most gateways serve too.
package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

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
	reply := model.Reply{Text: textOf(choice.Message), Stop: model.StopDone, ServedBy: resp.Model, Usage: model.Usage{
		Input:   resp.Usage.PromptTokens,
		Cached:  resp.Usage.PromptTokensDetails.CachedTokens,
		Written: resp.Usage.PromptTokensDetails.CacheWriteTokens,
		Output:  resp.Usage.CompletionTokens,
	}}
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, model.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
	}
	if reply.Calls != nil {
		reply.Native = json.RawMessage(choice.Message.RawJSON())
	}
	switch {
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter":
		reply.Text, reply.Stop = choice.Message.Refusal, model.StopRefused
	case slices.Contains(unfinished, choice.FinishReason):
		reply.Stop = model.StopCutOff
	}
	return reply, nil
}

// unfinished lists the reasons that servers give for ending a reply early.
var unfinished = []string{"length", "model_length", "max_tokens", "error", "abort", "insufficient_system_resource"}

// textOf also reads content that is a list of parts, as Mistral's is, and passes over its reasoning.
func textOf(message sdk.ChatCompletionMessage) string {
	content := message.JSON.Content.Raw()
	if !strings.HasPrefix(content, "[") {
		return message.Content
	}
	var parts []struct{ Type, Text string }
	_ = json.Unmarshal([]byte(content), &parts) // a part of another shape has no text
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" || part.Type == "output_text" {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// hasBreakpoints reports whether a model caches a prefix only up to a mark, as GPT-5.6 and later do.
func hasBreakpoints(name string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(name, "gpt-%d.%d", &major, &minor)
	return major > 5 || major == 5 && minor >= 6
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
		if req.System != "" && hasBreakpoints(req.Model) {
			params.Messages[0] = sdk.SystemMessage([]sdk.ChatCompletionContentPartTextParam{
				{Text: req.System, PromptCacheBreakpoint: sdk.NewChatCompletionContentPartTextPromptCacheBreakpointParam()},
			})
		}
	}
	if req.NoReasoning {
		params.ReasoningEffort = shared.ReasoningEffortNone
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
		return []sdk.ChatCompletionMessageParamUnion{{OfAssistant: assistantTurn(message)}}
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

// assistantTurn sends back whatever the server added to its turn and its calls, such as DeepSeek's
// reasoning_content and Gemini's extra_content.
func assistantTurn(message model.Message) *sdk.ChatCompletionAssistantMessageParam {
	var native fields
	var nativeCalls []fields
	if json.Unmarshal(message.Native, &native) == nil {
		_ = json.Unmarshal(native["tool_calls"], &nativeCalls)
	}
	var turn sdk.ChatCompletionAssistantMessageParam
	if message.Text != "" || len(message.Calls) == 0 {
		turn.Content.OfString = sdk.String(message.Text)
	}
	turn.SetExtraFields(native.without("role", "tool_calls", "annotations"))
	for i, call := range message.Calls {
		function := sdk.ChatCompletionMessageFunctionToolCallParam{
			ID:       call.ID,
			Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Object())},
		}
		if i < len(nativeCalls) {
			function.SetExtraFields(nativeCalls[i].without("id", "type", "function", "index"))
		}
		turn.ToolCalls = append(turn.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: &function})
	}
	return &turn
}

// fields is a JSON object whose names only the server knows.
type fields map[string]json.RawMessage

// without returns the other fields that are not null, as the SDK takes them.
func (f fields) without(names ...string) map[string]any {
	rest := map[string]any{}
	for name, value := range f {
		if !slices.Contains(names, name) && string(value) != "null" {
			rest[name] = value
		}
	}
	return rest
}
