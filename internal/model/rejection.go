package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assay/internal/sys/fault"
)

// rejection is a response that is no success. All providers' are read alike.
type rejection struct {
	status     int
	body       string
	retryAfter time.Duration
	problem
}

// problem is the error object in a body.
type problem struct {
	Message, Type, Param string
	Code                 json.RawMessage // a name or an HTTP status
	Metadata             struct {        // OpenRouter's
		Raw     string   // what the provider behind it said
		Reasons []string // why moderation flagged the input
	}
}

// problemIn finds the error that a body reports, as an object or as a text.
func problemIn(body []byte) (p problem, found bool) {
	var outer struct {
		Error   json.RawMessage
		Choices []struct{ Error json.RawMessage }
	}
	// Gemini's compatible endpoint puts it in a list.
	_ = json.Unmarshal(bytes.Trim(body, "[] \t\r\n"), &outer)
	if outer.Error == nil && len(outer.Choices) > 0 {
		outer.Error = outer.Choices[0].Error
	}
	if json.Unmarshal(outer.Error, &p.Message) != nil {
		_ = json.Unmarshal(outer.Error, &p) // a field of another type stays empty
	}
	return p, p.Message != "" || p.code() != ""
}

func (p problem) code() string {
	if code := strings.Trim(string(p.Code), `"`); code != "null" && code != "0" {
		return code
	}
	return ""
}

// rejectionOf returns nil for a success. Gateways also send errors under status 200.
func rejectionOf(resp *http.Response, body []byte) *rejection {
	succeeded := resp.StatusCode < 300
	if succeeded && !bytes.Contains(body, []byte(`"error"`)) {
		return nil
	}
	p, found := problemIn(body)
	if succeeded && !found {
		return nil
	} else if !found {
		_ = json.Unmarshal(body, &p) // Mistral's and vLLM's have no wrapper
	}
	r := &rejection{resp.StatusCode, string(body), retryAfter(resp.Header, body), p}
	if succeeded {
		r.status = r.meantStatus()
	}
	return r
}

func (r *rejection) meantStatus() int {
	switch status, _ := strconv.Atoi(r.code()); {
	case status >= 400 && status < 600:
		return status
	case r.says("rate limit", "rate limited"):
		return http.StatusTooManyRequests
	case r.says("server error", "overloaded", "unavailable", "timeout"):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

func (r *rejection) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", r.status, r.words()), ": ")
}

// words returns what the body says to people.
func (r *rejection) words() string {
	return strings.TrimSpace(cmp.Or(r.Message, r.body) + " " + r.Metadata.Raw)
}

// says reports whether the error's code, type or message holds one of the phrases.
func (r *rejection) says(phrases ...string) bool {
	return holdsPhrase(r.code()+" "+r.Type+" "+r.words(), phrases)
}

// blames reports whether the error is about a parameter with one of these names. The message
// counts only where the server names no parameter of its own.
func (r *rejection) blames(names ...string) bool {
	if slices.Contains([]string{"", "None", "model", "tools"}, r.Param) {
		return r.says(names...)
	}
	return holdsPhrase(r.Param, names)
}

// holdsPhrase looks for whole words, which may be joined as in response_format or responseSchema.
func holdsPhrase(text string, phrases []string) bool {
	var spaced strings.Builder
	var last rune
	for _, c := range text {
		if !unicode.IsLetter(c) || unicode.IsUpper(c) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		last = c
		if unicode.IsLetter(c) {
			spaced.WriteRune(unicode.ToLower(c))
		}
	}
	words := " " + strings.Join(strings.Fields(spaced.String()), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

// mentions searches the whole body, for marks that providers put among an error's details.
func (r *rejection) mentions(marks ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(body, mark) })
}

func (r *rejection) invalid() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

func (r *rejection) transient() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests || r.status >= 500
}

// filtered reports whether moderation, or a firewall before the model, objects to the prompt's text.
func (r *rejection) filtered() bool {
	if !r.invalid() && r.status != http.StatusForbidden && r.status != http.StatusUnavailableForLegalReasons {
		return false
	}
	return r.Metadata.Reasons != nil || r.says("content filter", "content filtering", "content policy", "content management policy",
		"usage policy", "cyber policy", "invalid prompt", "moderation", "flagged", "guardrail", "guardrails", "data inspection failed", "firewall")
}

func (r *rejection) tooLong() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.status != http.StatusTooManyRequests &&
		r.says("context length", "context size", "context window", "prompt is too long", "input token count")
}

// fatalError returns why no request to this server can succeed, or nil. said is the redacted
// rejection, and keyWorked whether another request has been answered.
func (r *rejection) fatalError(c Config, said string, keyWorked bool) error {
	switch {
	// Gemini says "quota" of its limits per minute too, so that word alone proves nothing.
	case r.status == http.StatusPaymentRequired,
		r.status < 500 && r.mentions("insufficient_quota", "credit balance", "billing_hard_limit", "perday", "api usage limits"):
		return fault.Incomplete("the quota for %s is used up (%s)", c, said)
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden && (!keyWorked || r.says("key", "model")),
		r.invalid() && r.mentions("api_key_invalid", "api key not valid", "api key expired", "invalid_api_key"):
		if c.Key == "" {
			return fmt.Errorf("%s wants a key: set %s (%s)", c.Endpoint(), c.KeyVariable, said)
		}
		return fmt.Errorf("%s refused the key in %s (%s)", c.Endpoint(), c.KeyVariable, said)
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed,
		r.invalid() && r.says("invalid model", "unknown model", "not a valid model", "model not found"):
		return fmt.Errorf("%s does not serve the model %q: check ASSAY_LLM_MODEL, ASSAY_LLM_PROVIDER and ASSAY_API_URL (%s)", c.Endpoint(), c.Model, said)
	case r.status < 400:
		return fmt.Errorf("%s redirects, and a key is never sent on: set ASSAY_API_URL to the final address (%s)", c.Endpoint(), said)
	}
	return nil
}
