package model

import (
	"encoding/json"
	"errors"
	"strings"

	"assay/internal/sys/digest"
)

// Fence wraps untrusted text in tags that it cannot close: their name ends in a digest of the
// text itself. The same text always gets the same fence, so prompts stay cacheable.
func Fence(kind, text string) string {
	tag := kind + "-" + digest.OfStrings(text).String()[:16]
	return "<" + tag + ">\n" + text + "\n</" + tag + ">"
}

// Answer returns the text of a whole reply, without the reasoning that open models put before it.
// A reply that was refused, cut off or left empty is an error.
func (r Reply) Answer() (string, error) {
	switch r.Stop {
	case StopRefused:
		return "", errors.New("the model refused")
	case StopCutOff:
		return "", errors.New("the reply was cut off")
	}
	text := strings.TrimSpace(r.Text)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
		text = strings.TrimSpace(text)
	}
	if text == "" {
		return "", errors.New("the reply was empty")
	}
	return text, nil
}

// Decode reads the JSON object that a whole reply consists of. Words or a code fence around it
// are ignored, but two objects are an error: one of them may be quoted from untrusted text.
func Decode[T any](r Reply) (T, error) {
	var value T
	text, err := r.Answer()
	if err != nil {
		return value, err
	}
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start || json.Unmarshal([]byte(text[start:end+1]), &value) != nil {
		return value, errors.New("the reply was not the JSON object that was asked for")
	}
	return value, nil
}
