// Package anthropic speaks Anthropic's Messages API.
//
// It stays on version 1 of the SDK, which sends the API version that gateways accept (2023-06-01)
// and can set the temperature.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"assay/internal/model"
)

// The API insists on a limit for the reply.
const defaultMaxTokens = 8192

type provider struct{ messages sdk.MessageService }

// New is a model.Provider.
func New(c model.Config, web *http.Client) (model.Model, error) {
	options := []option.RequestOption{
		option.WithBaseURL(c.BaseURL() + "/"), option.WithHTTPClient(web), option.WithMaxRetries(0),
		// The context sets the real limit. Without this the SDK refuses long replies that are not streamed.
		option.WithRequestTimeout(24 * time.Hour),
	}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	// Unlike the SDK's client, a bare service reads no key, profile or address from the environment.
	return &provider{sdk.NewMessageService(options...)}, nil
}

func (p *provider) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	resp, err := p.messages.New(ctx, params(req))
	if err != nil {
		return model.Reply{}, err
	}
	if resp == nil || len(resp.Content) == 0 && resp.StopReason == "" {
		return model.Reply{}, errors.New("the response holds no message")
	}
	reply := model.Reply{Stop: model.StopDone, ServedBy: resp.Model, Usage: model.Usage{
		Input:   resp.Usage.InputTokens + resp.Usage.CacheCreationInputTokens + resp.Usage.CacheReadInputTokens,
		Cached:  resp.Usage.CacheReadInputTokens,
		Written: resp.Usage.CacheCreationInputTokens,
		Output:  resp.Usage.OutputTokens,
	}}
	for _, block := range resp.Content {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, model.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
		}
	}
	if reply.Calls != nil {
		reply.Native = json.RawMessage(resp.JSON.Content.Raw())
	}
	switch resp.StopReason {
	case sdk.StopReasonRefusal:
		reply.Stop = model.StopRefused
	case sdk.StopReasonMaxTokens, sdk.StopReasonModelContextWindowExceeded, sdk.StopReasonPauseTurn:
		reply.Stop = model.StopCutOff
	}
	return reply, nil
}

func params(req model.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: req.Model, MaxTokens: int64(cmp.Or(req.MaxTokens, defaultMaxTokens))}
	if req.System != "" {
		params.System = []sdk.TextBlockParam{{Text: req.System}}
		if req.CacheSystem {
			params.System[0].CacheControl = sdk.NewCacheControlEphemeralParam()
		}
	}
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, turn(message))
	}
	if req.Temperature != nil {
		params.Temperature = sdk.Float(*req.Temperature)
	}
	// Schemas go as they were written: the SDK's maps would sort the properties, and the model writes them in order.
	if req.Schema != nil {
		params.OutputConfig.Format = param.Override[sdk.JSONOutputFormatParam](json.RawMessage(`{"type":"json_schema","schema":` + string(req.Schema) + `}`))
	}
	for _, tool := range req.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name:        tool.Name,
			Description: sdk.String(tool.Description),
			InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema()),
		}})
	}
	return params
}

func turn(message model.Message) sdk.MessageParam {
	blocks := nativeBlocks(message.Native)
	if blocks != nil {
		return sdk.NewAssistantMessage(blocks...)
	}
	for _, result := range message.Results {
		blocks = append(blocks, sdk.NewToolResultBlock(result.CallID, notBlank(result.Text), result.IsError))
	}
	if strings.TrimSpace(message.Text) != "" || len(message.Calls)+len(message.Results) == 0 {
		blocks = append(blocks, sdk.NewTextBlock(notBlank(message.Text)))
	}
	for _, call := range message.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, call.Object(), call.Name))
	}
	return sdk.MessageParam{Role: sdk.MessageParamRole(message.Role), Content: blocks}
}

// nativeBlocks returns a reply's blocks as they came, less any blank text, which the API sends and does not take.
func nativeBlocks(content json.RawMessage) (blocks []sdk.ContentBlockParamUnion) {
	var all []json.RawMessage
	_ = json.Unmarshal(content, &all)
	for _, raw := range all {
		var block struct{ Type, Text string }
		if json.Unmarshal(raw, &block) == nil && (block.Type != "text" || strings.TrimSpace(block.Text) != "") {
			blocks = append(blocks, param.Override[sdk.ContentBlockParamUnion](raw))
		}
	}
	return blocks
}

// notBlank stands in for a text that the API would refuse.
func notBlank(text string) string {
	if strings.TrimSpace(text) == "" {
		return "(empty)"
	}
	return text
}
