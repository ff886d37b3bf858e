package model

import (
	"net/http"
	"slices"
	"sync"
)

// feature is a part of a request that some servers and models do not take.
type feature struct {
	names   []string // as a refusal may call it
	warning string   // follows the model's name; empty if doing without changes no result
	used    func(Request) bool
	drop    func(*Request)
}

var features = []*feature{
	{
		[]string{"temperature"},
		"refused the temperature, and was asked with its own default",
		func(r Request) bool { return r.Temperature != nil },
		func(r *Request) { r.Temperature = nil },
	},
	{
		// Ollama's parameter is called "format", which alone is too common a word.
		[]string{"response format", "output format", "invalid format", "request format of type", "schema", "output config", "structured output", "structured outputs", "json mode", "mime"},
		"",
		func(r Request) bool { return r.Schema != nil },
		func(r *Request) {
			r.System += "\n\nReply with one JSON value and nothing else. Its schema is: " + string(r.Schema)
			r.Schema = nil
		},
	},
	{
		[]string{"max completion tokens", "max tokens"},
		"",
		func(r Request) bool { return r.MaxTokens != 0 },
		func(r *Request) { r.MaxTokens = 0 },
	},
	{
		[]string{"reasoning effort"},
		`takes tools only with reasoning_effort "none", so it did not reason where it had tools`,
		func(r Request) bool { return len(r.Tools) > 0 && !r.NoReasoning },
		func(r *Request) { r.NoReasoning = true },
	},
}

// objection returns the feature of sent that r objects to, or nil.
func objection(sent Request, r *rejection) *feature {
	// llama.cpp and some gateways refuse a schema with a server error.
	failsOnSchema := r.status == http.StatusInternalServerError && r.says("response format", "json schema")
	if !r.invalid() && r.status != http.StatusNotImplemented && !failsOnSchema {
		return nil
	}
	for _, f := range features {
		if f.used(sent) && r.blames(f.names...) {
			return f
		}
	}
	return nil
}

// fallbacks remembers which features each model has refused, once a request has succeeded without them.
type fallbacks struct{ refused sync.Map }

type refusal struct {
	model   string
	feature *feature
}

// apply returns req without what its model has refused, and without the features on trial.
func (fs *fallbacks) apply(req Request, onTrial []*feature) Request {
	for _, f := range features {
		if _, refused := fs.refused.Load(refusal{req.Model, f}); (refused || slices.Contains(onTrial, f)) && f.used(req) {
			f.drop(&req)
		}
	}
	return req
}

func (fs *fallbacks) learn(model string, f *feature) { fs.refused.Store(refusal{model, f}, true) }
