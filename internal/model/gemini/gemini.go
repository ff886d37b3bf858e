// Package gemini speaks the Gemini API.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"

	"google.golang.org/genai"

	"assay/internal/model"
)

type provider struct{ models *genai.Models }

// New is a model.Provider.
func New(c model.Config, web *http.Client) (model.Model, error) {
	// The SDK logs that it uses GOOGLE_API_KEY when that is set, though it uses the key given here.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)

	// Whatever is left empty here, the SDK takes from the environment.
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey:      cmp.Or(c.Key, "none"),
		Backend:     genai.BackendGeminiAPI,
		HTTPClient:  web,
		HTTPOptions: genai.HTTPOptions{BaseURL: c.BaseURL() + "/", APIVersion: "v1beta"},
	})
	if err != nil {
		return nil, err
	}
	return &provider{client.Models}, nil
}

func (p *provider) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	var contents []*genai.Content
	for _, message := range req.Messages {
		content, err := turn(message)
		if err != nil {
			return model.Reply{}, err
		}
		contents = append(contents, content)
	}
	resp, err := p.models.GenerateContent(ctx, req.Model, contents, config(req))
	if err != nil {
		return model.Reply{}, err
	}
	return read(resp)
}

// config has nothing for CacheSystem: Gemini caches a repeated prefix unasked.
func config(req model.Request) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{MaxOutputTokens: int32(req.MaxTokens)}
	if req.System != "" {
		config.SystemInstruction = genai.NewContentFromText(req.System, genai.RoleUser)
	}
	if req.Temperature != nil {
		config.Temperature = new(float32(*req.Temperature))
	}
	if req.Schema != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", req.Schema
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range req.Tools {
		functions = append(functions, &genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description, ParametersJsonSchema: tool.Schema()})
	}
	if functions != nil {
		config.Tools = []*genai.Tool{{FunctionDeclarations: functions}}
	}
	return config
}

func turn(message model.Message) (*genai.Content, error) {
	if message.Native != nil {
		return nativeTurn(message)
	}
	content := &genai.Content{Role: genai.RoleUser}
	if message.Role == model.Assistant {
		content.Role = genai.RoleModel
	}
	for _, result := range message.Results {
		field := "output"
		if result.IsError {
			field = "error"
		}
		response := &genai.FunctionResponse{ID: result.CallID, Name: result.Name, Response: map[string]any{field: result.Text}}
		content.Parts = append(content.Parts, &genai.Part{FunctionResponse: response})
	}
	if message.Text != "" || len(message.Calls)+len(message.Results) == 0 {
		content.Parts = append(content.Parts, genai.NewPartFromText(cmp.Or(message.Text, "(empty)")))
	}
	for _, call := range message.Calls {
		function := &genai.FunctionCall{ID: call.ID, Name: call.Name}
		if err := json.Unmarshal(call.Object(), &function.Args); err != nil {
			return nil, err
		}
		content.Parts = append(content.Parts, &genai.Part{FunctionCall: function})
	}
	return content, nil
}

// nativeTurn returns a reply's parts as they came, each call with the id that its result has.
func nativeTurn(message model.Message) (*genai.Content, error) {
	content := &genai.Content{Role: genai.RoleModel}
	err := json.Unmarshal(message.Native, &content.Parts)
	calls := message.Calls
	for _, part := range content.Parts {
		if part != nil && part.FunctionCall != nil && len(calls) > 0 {
			part.FunctionCall.ID, calls = calls[0].ID, calls[1:]
		}
	}
	return content, err
}

func read(resp *genai.GenerateContentResponse) (model.Reply, error) {
	reply := model.Reply{ServedBy: resp.ModelVersion}
	if used := resp.UsageMetadata; used != nil {
		reply.Usage = model.Usage{
			Input:  int64(used.PromptTokenCount),
			Cached: int64(used.CachedContentTokenCount),
			Output: int64(used.CandidatesTokenCount) + int64(used.ThoughtsTokenCount),
		}
	}
	if resp.PromptFeedback != nil && resp.PromptFeedback.BlockReason != "" {
		reply.Stop = model.StopRefused
		return reply, nil
	}
	if len(resp.Candidates) == 0 || resp.Candidates[0] == nil {
		return reply, errors.New("the response holds no candidate")
	}
	candidate := resp.Candidates[0]
	switch candidate.FinishReason {
	case genai.FinishReasonStop, "":
		reply.Stop = model.StopDone
	case genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonBlocklist, genai.FinishReasonProhibitedContent, genai.FinishReasonSPII:
		reply.Stop = model.StopRefused
	default:
		reply.Stop = model.StopCutOff
	}
	if candidate.Content == nil {
		return reply, nil
	}
	for _, part := range candidate.Content.Parts {
		switch {
		case part == nil, part.Thought:
		case part.FunctionCall != nil:
			arguments, err := json.Marshal(part.FunctionCall.Args)
			if err != nil {
				return reply, err
			}
			reply.Calls = append(reply.Calls, model.ToolCall{ID: part.FunctionCall.ID, Name: part.FunctionCall.Name, Arguments: arguments})
		default:
			reply.Text += part.Text
		}
	}
	var err error
	if reply.Calls != nil {
		reply.Native, err = json.Marshal(candidate.Content.Parts)
	}
	return reply, err
}
