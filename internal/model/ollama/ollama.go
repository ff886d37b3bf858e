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
	"math"
	"net/http"
	"strings"
	"sync"
	"time"

	"assay/internal/model"
)

const (
	smallestContext = 8192
	replyRoom       = 2048
	showTimeout     = 10 * time.Second
)

type provider struct {
	url, key string
	web      *http.Client

	mu      sync.Mutex
	context int
	limits  map[string]int // the largest context, by model
}

// New is a model.Provider.
func New(c model.Config, web *http.Client) (model.Model, error) {
	return &provider{url: c.BaseURL() + "/api/", key: c.Key, web: web, context: smallestContext, limits: map[string]int{}}, nil
}

type request struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Tools    []tool          `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Stream   bool            `json:"stream"`
	Truncate bool            `json:"truncate"`
	Shift    bool            `json:"shift"` // if true, a reply that fills the context pushes out the start of the prompt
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
	Thinking string `json:"thinking,omitempty"`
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
	Model        string   `json:"model"`
	Message      *message `json:"message"`
	Done         bool     `json:"done"`
	DoneReason   string   `json:"done_reason"`
	PromptTokens int64    `json:"prompt_eval_count"`
	ReplyTokens  int64    `json:"eval_count"`
}

func (p *provider) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	sent := chatRequest(req, p.contextFor(ctx, req))
	got, err := post[response](ctx, p, "chat", sent)
	if err != nil {
		return model.Reply{}, err
	}
	if got.Message == nil {
		return model.Reply{}, errors.New("the response holds no message")
	}
	reply := model.Reply{Text: got.Message.Content, Stop: model.StopDone, ServedBy: got.Model, Usage: model.Usage{Input: got.PromptTokens, Output: got.ReplyTokens}}
	// Older servers ignore "truncate" and "shift", and a full context is the only trace of a cut.
	if got.PromptTokens+got.ReplyTokens >= int64(sent.Options.Context) {
		return reply, fmt.Errorf("%w (it filled a context of %d tokens)", model.ErrTooLong, sent.Options.Context)
	}
	if !got.Done || got.DoneReason == "length" {
		reply.Stop = model.StopCutOff
	}
	for _, call := range got.Message.Calls {
		reply.Calls = append(reply.Calls, model.ToolCall{Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if reply.Calls != nil {
		reply.Native, err = json.Marshal(got.Message)
	}
	return reply, err
}

func post[Got, Sent any](ctx context.Context, p *provider, method string, sent Sent) (Got, error) {
	var got Got
	body, err := json.Marshal(sent)
	if err != nil {
		return got, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url+method, bytes.NewReader(body))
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
	if json.NewDecoder(resp.Body).Decode(&got) != nil {
		return got, errors.New("the response is not Ollama's JSON")
	}
	return got, nil
}

func chatRequest(req model.Request, contextSize int) request {
	sent := request{Model: req.Model, Format: req.Schema, Options: options{contextSize, req.MaxTokens, req.Temperature}}
	if req.System != "" {
		sent.Messages = append(sent.Messages, message{Role: "system", Content: req.System})
	}
	for _, m := range req.Messages {
		for _, result := range m.Results {
			sent.Messages = append(sent.Messages, message{Role: "tool", Content: result.Text, ToolName: result.Name})
		}
		var native message
		_ = json.Unmarshal(m.Native, &native) // most turns have none
		turn := message{Role: string(m.Role), Content: m.Text, Thinking: native.Thinking}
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

// contextFor returns a context size that holds req even at two bytes a token, or else the model's
// largest. It grows in steps and never shrinks, because each change makes Ollama load the model again.
func (p *provider) contextFor(ctx context.Context, req model.Request) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.context < req.Bytes()/2+cmp.Or(req.MaxTokens, replyRoom) {
		p.context *= 2
	}
	if p.limits[req.Model] == 0 {
		p.limits[req.Model] = cmp.Or(p.limitOf(ctx, req.Model), math.MaxInt)
	}
	return min(p.context, p.limits[req.Model])
}

// limitOf returns the size to which Ollama silently lowers a model's context, or 0 if the server
// does not tell. Whatever is wrong with the server then shows in the request that follows.
func (p *provider) limitOf(ctx context.Context, name string) (limit int) {
	ctx, cancel := context.WithTimeout(ctx, showTimeout)
	defer cancel()
	type details struct {
		Info map[string]json.RawMessage `json:"model_info"`
	}
	shown, _ := post[details](ctx, p, "show", map[string]string{"model": name})
	var architecture string
	_ = json.Unmarshal(shown.Info["general.architecture"], &architecture)
	for key, value := range shown.Info {
		if key == architecture+".context_length" || architecture == "" && strings.HasSuffix(key, ".context_length") {
			_ = json.Unmarshal(value, &limit)
		}
	}
	return max(limit, 0)
}
