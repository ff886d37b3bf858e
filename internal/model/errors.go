package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"assay/internal/sys/fault"
)

// ErrCapped is the error of a request that was not sent because a cap on spending was reached.
var ErrCapped = errors.New("the cap on requests or tokens was reached")

// ErrTooLong marks the error of a prompt that does not fit the model.
var ErrTooLong = errors.New("the prompt is too long for the model")

type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// IsFatal reports whether err rules out every later request too: a wrong key, an unknown model
// (both exit status 2), an exhausted quota or a dead endpoint (both exit status 3).
func IsFatal(err error) bool {
	_, ok := errors.AsType[fatal](err)
	return ok
}

// rejection is an HTTP response that is no success. All providers' are read alike.
type rejection struct {
	status     int
	body       string
	retryAfter time.Duration
}

func (r *rejection) Error() string {
	text := fmt.Sprintf("HTTP %d", r.status)
	if message := r.message(); message != "" {
		text += ": " + message
	}
	return text
}

// message finds the words for people in the body.
func (r *rejection) message() string {
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal([]byte(r.body), &nested) == nil && nested.Error.Message != "" {
		return nested.Error.Message
	}
	var flat struct{ Error string }
	if json.Unmarshal([]byte(r.body), &flat) == nil && flat.Error != "" {
		return flat.Error
	}
	return strings.TrimSpace(r.body)
}

func (r *rejection) mentions(words ...string) bool {
	body := strings.ToLower(r.body)
	for _, word := range words {
		if strings.Contains(body, word) {
			return true
		}
	}
	return false
}

func (r *rejection) invalid() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

func (r *rejection) passing() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests || r.status >= 500
}

func (r *rejection) tooLong() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.status != http.StatusTooManyRequests &&
		r.mentions("context_length_exceeded", "context length", "context size", "context window", "prompt is too long", "input token count")
}

// hopeless returns why no request to this server can succeed, or nil. said is the redacted rejection.
func (r *rejection) hopeless(c Config, said string) error {
	switch {
	// Gemini says "quota" of its limits per minute too, so that word alone proves nothing.
	case r.status == http.StatusPaymentRequired,
		r.status < 500 && r.mentions("insufficient_quota", "credit balance", "billing_hard_limit", "perday", "api usage limits"):
		return fault.Incomplete("the quota for %s is used up (%s)", c, said)
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden,
		r.invalid() && r.mentions("api_key_invalid", "api key not valid", "api key expired", "invalid_api_key"):
		if c.Key == "" {
			return fmt.Errorf("%s wants a key: set %s (%s)", c.Endpoint(), c.KeyVariable, said)
		}
		return fmt.Errorf("%s refused the key in %s (%s)", c.Endpoint(), c.KeyVariable, said)
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed,
		r.invalid() && r.mentions("model_not_found", "invalid model", "unknown model", "not a valid model", "model not found"):
		return fmt.Errorf("%s does not serve the model %q: check ASSAY_LLM_MODEL, ASSAY_LLM_PROVIDER and ASSAY_API_URL (%s)", c.Endpoint(), c.Model, said)
	case r.status < 400:
		return fmt.Errorf("%s redirects, and a key is never sent on: set ASSAY_API_URL to the final address (%s)", c.Endpoint(), said)
	}
	return nil
}
