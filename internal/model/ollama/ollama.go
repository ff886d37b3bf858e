// Package ollama speaks Ollama's native chat API. Its OpenAI-compatible one cannot set the size
// of the context, and drops the start of a prompt that exceeds the default without a word.
package ollama

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"assay/internal/model"
)

const (
	smallestContext = 8192
	replyRoom       = 2048
)

type provider struct {
	url, key string
	web      *http.Client

	mu      sync.Mutex
	context int
}

// New is a model.Provider.
func New(c model.Config, web *http.Client) (model.Model, error) {
	return &provider{url: c.BaseURL() + "/api/chat", key: c.Key, web: web, context: smallestContext}, nil
}

type request struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Tools    []tool          `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Stream   bool            `json:"stream"`
	Truncate bool            `json:"truncate"`
	Options  options         `json:"options"`
}

type options struct {
	Context     int      `json:"num_ctx"`
	MaxTokens   int      `json:"num_predict,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
}

type message struct {
	Role     string `json:"role"`
	Content  string `json:"content"`
	Calls    []tool `json:"tool_calls,omitempty"`
	ToolName string `json:"tool_name,omitempty"`
}

// tool is a tool's declaration, or a call of it.
type tool struct {
	Type     string   `json:"type,omitempty"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   json.RawMessage `json:"arguments,omitempty"`
}

type response struct {
	Message      *message `json:"message"`
	Done         bool     `json:"done"`
	DoneReason   string   `json:"done_reason"`
	PromptTokens int64    `json:"prompt_eval_count"`
	ReplyTokens  int64    `json:"eval_count"`
}

func (p *provider) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	sent := p.request(req)
	got, err := p.post(ctx, sent)
	if err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Text: got.Message.Content, Stop: model.StopDone, Usage: model.Usage{Input: got.PromptTokens, Output: got.ReplyTokens}}
	// Older servers ignore "truncate", and a full context is the only trace of a cut.
	if got.PromptTokens >= int64(sent.Options.Context) {
		return reply, fmt.Errorf("%w (it filled a context of %d tokens)", model.ErrTooLong, sent.Options.Context)
	}
	if !got.Done || got.DoneReason == "length" {
		reply.Stop = model.StopCutOff
	}
	for _, call := range got.Message.Calls {
		reply.Calls = append(reply.Calls, model.ToolCall{Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return reply, nil
}

func (p *provider) post(ctx context.Context, sent request) (response, error) {
	var got response
	body, err := json.Marshal(sent)
	if err != nil {
		return got, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, bytes.NewReader(body))
	if err != nil {
		return got, err
	}
	req.Header.Set("Content-Type", "application/json")
	if p.key != "" {
		req.Header.Set("Authorization", "Bearer "+p.key)
	}
	resp, err := p.web.Do(req)
	if err != nil {
		return got, err
	}
	defer resp.Body.Close()
	if json.NewDecoder(resp.Body).Decode(&got) != nil || got.Message == nil {
		return got, errors.New("the response holds no message")
	}
	return got, nil
}

func (p *provider) request(req model.Request) request {
	sent := request{Model: req.Model, Format: req.Schema, Options: options{p.contextFor(req), req.MaxTokens, req.Temperature}}
	if req.System != "" {
		sent.Messages = append(sent.Messages, message{Role: "system", Content: req.System})
	}
	for _, m := range req.Messages {
		for _, result := range m.Results {
			sent.Messages = append(sent.Messages, message{Role: "tool", Content: result.Text, ToolName: result.Name})
		}
		turn := message{Role: string(m.Role), Content: m.Text}
		for _, call := range m.Calls {
			turn.Calls = append(turn.Calls, tool{Function: function{Name: call.Name, Arguments: call.Object()}})
		}
		if m.Text != "" || len(m.Results) == 0 {
			sent.Messages = append(sent.Messages, turn)
		}
	}
	for _, t := range req.Tools {
		sent.Tools = append(sent.Tools, tool{"function", function{Name: t.Name, Description: t.Description, Parameters: t.Schema()}})
	}
	return sent
}

// contextFor returns a context size that holds req even at two bytes a token. It grows in steps
// and never shrinks, because each change makes Ollama load the model again.
func (p *provider) contextFor(req model.Request) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.context < req.Bytes()/2+cmp.Or(req.MaxTokens, replyRoom) {
		p.context *= 2
	}
	return p.context
}
