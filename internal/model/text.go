package model

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"assay/internal/sys/digest"
)

// Fence wraps untrusted text in tags that it cannot close: their name ends in a digest of the
// text itself. The same text always gets the same fence, so prompts stay cacheable.
func Fence(kind, text string) string {
	tag := kind + "-" + digest.OfStrings(text).String()[:16]
	return "<" + tag + ">\n" + text + "\n</" + tag + ">"
}

// The marks around the reasoning of open models, where the server has not taken it out.
var (
	reasoningStart = regexp.MustCompile(`(?i)<(?:seed:)?(?:think|thinking|thought|reasoning)>|\[THINK]|◁think▷|<\|channel\|>analysis`)
	reasoningEnd   = regexp.MustCompile(`(?i)</(?:seed:)?(?:think|thinking|thought|reasoning)>|\[/THINK]|◁/think▷|<\|channel\|>final<\|message\|>`)
)

// Visible returns the text without the model's reasoning. That may lack its opening mark, which
// some chat templates put in the prompt, or its closing mark, when it was cut off.
func (r Reply) Visible() string {
	text := r.Text
	if json.Valid([]byte(text)) {
		return strings.TrimSpace(text) // any mark in it is quoted
	}
	if ends := reasoningEnd.FindAllStringIndex(text, -1); ends != nil {
		var before string
		if start := reasoningStart.FindStringIndex(text[:ends[0][0]]); start != nil {
			before = text[:start[0]]
		}
		text = before + text[ends[len(ends)-1][1]:]
	}
	text = strings.TrimSpace(text)
	if start := reasoningStart.FindStringIndex(text); start != nil && start[0] == 0 {
		return ""
	}
	return text
}

// Answer returns the visible text of a whole reply. One that was refused, cut off or left empty is an error.
func (r Reply) Answer() (string, error) {
	switch r.Stop {
	case StopRefused:
		return "", errors.New("the model refused")
	case StopCutOff:
		return "", errors.New("the reply was cut off")
	}
	text := r.Visible()
	if text == "" {
		return "", errors.New("the reply was empty")
	}
	return text, nil
}

// ErrNotObject is the error of a reply that is not the one JSON object that was asked for.
var ErrNotObject = errors.New("the reply was not the JSON object that was asked for")

// Object splits the answer into its braces with all between them, and the words around those.
func (r Reply) Object() (object []byte, before, after string, err error) {
	text, err := r.Answer()
	if err != nil {
		return nil, "", "", err
	}
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start {
		return nil, "", "", ErrNotObject
	}
	return []byte(text[start : end+1]), text[:start], text[end+1:], nil
}

// Decode reads the JSON object that a whole reply consists of. Words or a code fence around it
// are ignored, but two objects are an error: one of them may be quoted from untrusted text.
func Decode[T any](r Reply) (T, error) {
	var value T
	object, _, _, err := r.Object()
	if err == nil && json.Unmarshal(object, &value) != nil {
		err = ErrNotObject
	}
	return value, err
}
