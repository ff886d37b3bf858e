package model

import (
	"net/http"
	"sync"
)

// feature is a part of a request that some servers and models do not take.
type feature struct {
	words []string // one of which a refusal of it holds
	used  func(Request) bool
	drop  func(*Request)
}

var features = []feature{
	{
		[]string{"temperature"},
		func(r Request) bool { return r.Temperature != nil },
		func(r *Request) { r.Temperature = nil },
	},
	{
		[]string{"response_format", "schema", "output_config", "structured output", "json mode", "mime", "format"},
		func(r Request) bool { return r.Schema != nil },
		func(r *Request) {
			r.System += "\n\nReply with one JSON value and nothing else. Its schema is: " + string(r.Schema)
			r.Schema = nil
		},
	},
	{
		[]string{"max_completion_tokens", "max_tokens"},
		func(r Request) bool { return r.MaxTokens != 0 },
		func(r *Request) { r.MaxTokens = 0 },
	},
}

// fallbacks remembers which features each model has refused.
type fallbacks struct{ refused sync.Map }

type refusal struct {
	model   string
	feature int
}

// apply returns req without what its model has refused.
func (f *fallbacks) apply(req Request) Request {
	for i, feature := range features {
		if _, refused := f.refused.Load(refusal{req.Model, i}); refused && feature.used(req) {
			feature.drop(&req)
		}
	}
	return req
}

// learn reports whether r objects to a feature of sent, which later requests then leave out.
func (f *fallbacks) learn(sent Request, r *rejection) bool {
	// llama.cpp and some gateways refuse a schema with a server error.
	objects := r.invalid() || r.status == http.StatusNotImplemented ||
		r.status == http.StatusInternalServerError && r.mentions("response_format", "json_schema")
	if !objects {
		return false
	}
	for i, feature := range features {
		if feature.used(sent) && r.mentions(feature.words...) {
			f.refused.Store(refusal{sent.Model, i}, true)
			return true
		}
	}
	return false
}
