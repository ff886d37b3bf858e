// Package model is how assay talks to a language model, whoever serves it.
//
// [Load] reads the settings, and package connect turns them into a [Client], which adds what
// every provider needs: retries, the concurrency limit, caps on spending, and errors free of keys.
// This package imports no vendor's SDK, so code that is only handed a [Model] stays light.
//
// It may import sys.
package model

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"strings"
)

// Model answers requests, many at a time.
type Model interface {
	// Complete returns the next turn of a conversation. A refusal or a cut-off is a Reply, with
	// its Stop. After an error for which [IsFatal] holds, asking anything else is pointless.
	Complete(ctx context.Context, req Request) (Reply, error)
}

// Func is a Model made of a function, such as a script.
type Func func(ctx context.Context, req Request) (Reply, error)

// Complete implements Model.
func (f Func) Complete(ctx context.Context, req Request) (Reply, error) { return f(ctx, req) }

// Request is a conversation so far.
type Request struct {
	Model       string // empty for the configured one
	System      string
	CacheSystem bool // other requests start with the same Tools and System, so the provider should keep them
	Messages    []Message
	Tools       []Tool
	Schema      json.RawMessage // of the reply's text; not every server enforces it. Make every property required and allow no others
	Temperature *float64        // nil for the provider's default
	MaxTokens   int             // of the reply; 0 for the default
	NoReasoning bool            // set by the client, for a model that otherwise takes no tools
}

// Role says whose turn a message is.
type Role string

// The roles. Tool results belong to the user's turn.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn.
type Message struct {
	Role    Role
	Text    string
	Calls   []ToolCall      // the assistant's
	Results []ToolResult    // the user's: one for each call of the turn before
	Native  json.RawMessage // see Reply
}

// UserText returns a user's turn that is only text.
func UserText(text string) Message { return Message{Role: User, Text: text} }

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  json.RawMessage // a JSON schema of type object; nil for no parameters
}

// Schema returns the schema of the tool's parameters, also when it has none.
func (t Tool) Schema() json.RawMessage {
	if t.Parameters == nil {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}

// ToolCall is the model's wish to run a tool.
type ToolCall struct {
	ID        string
	Name      string
	Arguments json.RawMessage // always valid JSON; a string when the model wrote something that was not
}

// Result returns the answer to the call.
func (c ToolCall) Result(text string) ToolResult {
	return ToolResult{CallID: c.ID, Name: c.Name, Text: text}
}

// Object returns the arguments, or an empty object if they are no object.
func (c ToolCall) Object() json.RawMessage {
	if len(c.Arguments) == 0 || c.Arguments[0] != '{' {
		return json.RawMessage("{}")
	}
	return c.Arguments
}

// ToolResult is what a tool returned.
type ToolResult struct {
	CallID  string
	Name    string
	Text    string
	IsError bool
}

// Stop is why a reply ended.
type Stop string

// The reasons. Only StopDone and StopTools mark a whole reply.
const (
	StopDone    Stop = "done"
	StopTools   Stop = "tools"
	StopCutOff  Stop = "cut_off"
	StopRefused Stop = "refused"
)

// Reply is the assistant's turn.
type Reply struct {
	Text  string
	Calls []ToolCall
	Stop  Stop
	Usage Usage

	// Native is the turn in the provider's own form, with the reasoning and signatures that it
	// wants back in a tool loop. Only that provider reads it, and it is never stored.
	Native json.RawMessage

	ServedBy           string // the model that the server names, if any
	TemperatureRefused bool   // so the model's own default applied
}

// Message returns the reply as a turn of the next request.
func (r Reply) Message() Message {
	return Message{Role: Assistant, Text: r.Text, Calls: r.Calls, Native: r.Native}
}

// versionSuffix is what servers add to a model's name: a date, a number or Ollama's default tag.
var versionSuffix = regexp.MustCompile(`([-@]\d{3,}(-\d\d)*|[-:]latest|\.gguf)$`)

// SameModel reports whether the name that a server gave, if any, is that of the model asked for or of a version of it.
func SameModel(asked, served string) bool {
	plain := func(name string) string { return versionSuffix.ReplaceAllString(strings.ToLower(path.Base(name)), "") }
	return served == "" || plain(asked) == plain(served)
}

// Usage counts tokens as the server reported them.
type Usage struct {
	Input   int64 // the whole prompt
	Cached  int64 // the part of Input that came from the provider's cache
	Written int64 // the part of Input that was written to it
	Output  int64 // reasoning included
}

// Add returns the sum.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Cached + v.Cached, u.Written + v.Written, u.Output + v.Output}
}

// Total returns input plus output.
func (u Usage) Total() int64 { return u.Input + u.Output }

// Bytes returns the size of all the text that the model reads.
func (r Request) Bytes() int {
	n := len(r.System) + len(r.Schema)
	for _, tool := range r.Tools {
		n += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	for _, message := range r.Messages {
		n += len(message.Text)
		for _, call := range message.Calls {
			n += len(call.Name) + len(call.Arguments)
		}
		for _, result := range message.Results {
			n += len(result.Text)
		}
	}
	return n
}

// Tokens guesses how many tokens a text of so many bytes has. Four bytes a token is usual for English.
func Tokens(bytes int) int64 { return int64(bytes+3) / 4 }
