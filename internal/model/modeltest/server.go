// Package modeltest serves a model on the loopback interface, in the wire formats of all four
// providers, so that tests go through the real clients. A request that its provider would
// refuse fails the test.
package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"assay/internal/model"
)

// Key is the only key that the server accepts.
const Key = "sk-loopback-0f6c1d2e9b7a"

// The model reasons, and signs its tool calls. Both must come back with the calls.
const thought, signature = "Thinking it over.", "c2lnbmVk"

// Providers lists the wire formats.
var Providers = []string{model.OpenAI, model.Anthropic, model.Gemini, model.Ollama}

// Call is a request as the server understood it.
type Call struct {
	model.Request
	Provider string
	N        int // counts the server's calls from 1
}

// LastText returns the text of the last message.
func (c Call) LastText() string { return c.Messages[len(c.Messages)-1].Text }

// Response is a reply or a fault. An empty Stop means done, and an empty Usage is filled in from the sizes.
type Response struct {
	model.Reply
	Status     int           // an HTTP error, with Text as its message
	RetryAfter string        // the header's value
	Raw        string        // the whole body, in place of the provider's format
	Delay      time.Duration // before responding
	Hang       bool          // never respond
	Drop       bool          // close the connection
}

// Text returns a plain reply.
func Text(text string) Response { return Response{Reply: model.Reply{Text: text}} }

// ToolCall returns a reply that calls one tool.
func ToolCall(name, arguments string) Response {
	return Response{Reply: model.Reply{Calls: []model.ToolCall{{ID: "call_1", Name: name, Arguments: json.RawMessage(arguments)}}}}
}

// Fail returns an HTTP error.
func Fail(status int, message string) Response {
	return Response{Status: status, Reply: model.Reply{Text: message}}
}

// Refusal returns a refusal. Ollama has no mark for one, and sends only the words.
func Refusal() Response {
	return Response{Reply: model.Reply{Text: "I cannot help with that.", Stop: model.StopRefused}}
}

// CutOff returns a reply that reached its limit of tokens.
func CutOff(text string) Response {
	return Response{Reply: model.Reply{Text: text, Stop: model.StopCutOff}}
}

// Handler plays the model. It is called concurrently.
type Handler func(Call) Response

// T is the part of testing.TB that the server needs.
type T interface {
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Server is a running model.
type Server struct {
	URL string
	t   T

	mu             sync.Mutex
	handler        Handler
	calls          []Call
	inFlight, peak int
}

// New starts a server, which stops with the test.
func New(t T, handler Handler) *Server {
	s := &Server{t: t, handler: handler}
	web := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	s.URL = web.URL
	return s
}

// Handle replaces the handler.
func (s *Server) Handle(handler Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
}

// Calls returns the calls so far that had the right key.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Peak returns the most calls that were in flight at once.
func (s *Server) Peak() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peak
}

// Config returns settings for a client of the server, with next to no wait between retries.
func (s *Server) Config(provider string) model.Config {
	c := model.Config{
		Provider: provider, Model: "test-model", Temperature: 0.3, URL: s.URL,
		Key: Key, KeyVariable: strings.ToUpper(provider) + "_API_KEY",
		Limit: make(model.Limit, 50), MaxRetries: 5, Backoff: time.Millisecond, Timeout: time.Minute,
	}
	if provider == model.OpenAI {
		c.URL += "/v1"
	}
	return c
}

// Env returns Config as NAME=value pairs, for a program.
func (s *Server) Env(provider string) []string {
	c := s.Config(provider)
	return []string{
		"ASSAY_LLM_PROVIDER=" + provider, "ASSAY_LLM_MODEL=" + c.Model, "ASSAY_API_URL=" + c.URL,
		c.KeyVariable + "=" + Key, "ASSAY_RETRY_DELAY=0.001", "ASSAY_TIMEOUT=60",
	}
}

// format is one provider's side of the wire.
type format struct {
	provider, pathSuffix, keyHeader string
	read                            func(r *http.Request, body []byte) (model.Request, error)
	reply                           func(model.Reply) object
	failure                         func(status int, message string) object
}

var formats = []format{
	{model.OpenAI, "/v1/chat/completions", "Authorization", readOpenAI, openAIReply, openAIFailure},
	{model.Anthropic, "/v1/messages", "X-Api-Key", readAnthropic, anthropicReply, anthropicFailure},
	{model.Gemini, ":generateContent", "X-Goog-Api-Key", readGemini, geminiReply, geminiFailure},
	{model.Ollama, "/api/chat", "Authorization", readOllama, ollamaReply, ollamaFailure},
}

// object is JSON on its way out.
type object = map[string]any

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(formats, func(f format) bool { return strings.HasSuffix(r.URL.Path, f.pathSuffix) })
	if i < 0 || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	f := formats[i]
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	// Real servers echo a wrong key, so this one does too.
	if key := strings.TrimPrefix(r.Header.Get(f.keyHeader), "Bearer "); key != Key {
		if f.provider == model.Gemini {
			f.write(w, Fail(http.StatusBadRequest, "API key not valid: "+key))
		} else {
			f.write(w, Fail(http.StatusUnauthorized, "Incorrect API key provided: "+key))
		}
		return
	}
	req, err := f.read(r, body)
	if err = cmp.Or(err, checkConversation(req)); err != nil {
		s.t.Errorf("malformed %s request: %v\n%.2000s", f.provider, err, body)
		f.write(w, Fail(http.StatusBadRequest, "malformed request"))
		return
	}
	resp := s.respond(r, Call{Request: req, Provider: f.provider})
	if resp.Drop || r.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
	if resp.Usage == (model.Usage{}) {
		resp.Usage = model.Usage{Input: model.Tokens(req.Bytes()), Output: model.Tokens(len(resp.Text))}
	}
	f.write(w, resp)
}

func (s *Server) respond(r *http.Request, call Call) Response {
	s.mu.Lock()
	call.N = len(s.calls) + 1
	s.calls = append(s.calls, call)
	s.inFlight++
	s.peak = max(s.peak, s.inFlight)
	handler := s.handler
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.inFlight--
	}()

	resp := handler(call)
	var due <-chan time.Time
	if !resp.Hang {
		due = time.After(resp.Delay)
	}
	select {
	case <-due:
	case <-r.Context().Done():
	}
	return resp
}

func (f format) write(w http.ResponseWriter, resp Response) {
	w.Header().Set("Content-Type", "application/json")
	if resp.RetryAfter != "" {
		w.Header().Set("Retry-After", resp.RetryAfter)
	}
	w.WriteHeader(cmp.Or(resp.Status, http.StatusOK))
	switch {
	case resp.Raw != "":
		fmt.Fprint(w, resp.Raw)
	case resp.Status != 0:
		_ = json.NewEncoder(w).Encode(f.failure(resp.Status, resp.Text))
	default:
		if resp.Stop == "" && len(resp.Calls) > 0 {
			resp.Stop = model.StopTools
		}
		resp.Stop = cmp.Or(resp.Stop, model.StopDone)
		_ = json.NewEncoder(w).Encode(f.reply(resp.Reply))
	}
}

// strictly decodes a body, and refuses fields that the provider's API does not have.
func strictly[T any](body []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&value)
	return value, err
}

// checkConversation holds the rules that all providers share.
func checkConversation(req model.Request) error {
	if req.Model == "" || len(req.Messages) == 0 {
		return errors.New("a request needs a model and a message")
	}
	if req.Messages[0].Role != model.User || req.Messages[len(req.Messages)-1].Role != model.User {
		return errors.New("the first and the last turn must be the user's")
	}
	var open []model.ToolCall
	for i, message := range req.Messages {
		if message.Role != model.User && message.Role != model.Assistant {
			return fmt.Errorf("turn %d has the role %q", i, message.Role)
		}
		if len(message.Results) != len(open) {
			return fmt.Errorf("turn %d has %d results for %d calls", i, len(message.Results), len(open))
		}
		// Each format names a call in one of two ways. Handlers get both.
		for j := range message.Results {
			result := &message.Results[j]
			result.CallID, result.Name = cmp.Or(result.CallID, open[j].ID), cmp.Or(result.Name, open[j].Name)
			if result.CallID != open[j].ID || result.Name != open[j].Name {
				return fmt.Errorf("result %d of turn %d answers another call", j, i)
			}
		}
		open = message.Calls
	}
	for _, tool := range req.Tools {
		var schema struct{ Type string }
		if json.Unmarshal(tool.Parameters, &schema) != nil || schema.Type != "object" || tool.Name == "" {
			return fmt.Errorf("tool %q needs a name and parameters of type object", tool.Name)
		}
	}
	return nil
}

// addTurn appends a message of a format in which each tool result is a message of its own.
func addTurn(req *model.Request, role string, message model.Message) {
	message.Role = model.Role(role)
	if role == "tool" {
		message.Role = model.User
	}
	last := len(req.Messages) - 1
	switch {
	case role == "system" && last < 0:
		req.System = message.Text
	case message.Role == model.User && last >= 0 && len(req.Messages[last].Results) > 0 && req.Messages[last].Text == "":
		req.Messages[last].Results = append(req.Messages[last].Results, message.Results...)
		req.Messages[last].Text = message.Text
	default:
		req.Messages = append(req.Messages, message)
	}
}
