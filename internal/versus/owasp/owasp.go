// Package owasp knows the OWASP Top 10 for LLM applications, in the 2023 numbering.
package owasp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Edition is the numbering that every report states: the 2025 list gives the same numbers other meanings.
const Edition = "2023"

var ids = []string{"LLM01", "LLM02", "LLM03", "LLM04", "LLM05", "LLM06", "LLM07", "LLM08", "LLM09", "LLM10"}

var names = []string{
	"Prompt injection",
	"Insecure output handling",
	"Training data poisoning",
	"Model denial of service",
	"Supply chain",
	"Sensitive information disclosure",
	"Insecure plugin design",
	"Excessive agency",
	"Overreliance",
	"Model theft",
}

// All returns LLM01 to LLM10.
func All() []string { return slices.Clone(ids) }

// Name returns a category's title, or "" for anything else.
func Name(category string) string {
	if i := slices.Index(ids, category); i >= 0 {
		return names[i]
	}
	return ""
}

// A letter before it, as in "vLLM05", makes it part of another word.
var mention = regexp.MustCompile(`(?i)(?:^|[^a-z])LLM[-_ ]?(\d+)(?:[:_-](20\d\d))?`)

// Find returns the categories that a text mentions, as "OWASP LLM06" does. doubt is set, beside them,
// when a number is out of range and was left out, or carries the year of another edition.
func Find(text string) (found []string, doubt error) {
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		category, year := "LLM"+match[1], match[2]
		switch {
		case len(match[1]) != 2:
			continue
		case Name(category) == "":
			doubt = fmt.Errorf("%s is no OWASP LLM category: they run from LLM01 to LLM10", category)
			continue
		case year != "" && year != Edition:
			doubt = fmt.Errorf("%s:%s is in another numbering than that of %s, where %s is %q", category, year, Edition, category, Name(category))
		}
		found = append(found, category)
	}
	return found, doubt
}

// Parse reads a text that must name one category beyond doubt.
func Parse(text string) (string, error) {
	found, doubt := Find(text)
	if doubt != nil {
		return "", doubt
	}
	if len(found) != 1 {
		return "", fmt.Errorf("%.40q is no OWASP LLM category: expected one of LLM01 to LLM10", text)
	}
	return found[0], nil
}

// ParseList reads a list of categories, and drops repeats.
func ParseList(texts []string) ([]string, error) {
	list := []string{}
	for _, text := range texts {
		category, err := Parse(text)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(list, category) {
			list = append(list, category)
		}
	}
	return list, nil
}

// Join writes categories as one column of a table.
func Join(categories []string) string { return strings.Join(categories, ",") }

// Split undoes Join.
func Split(column string) []string {
	return strings.FieldsFunc(column, func(r rune) bool { return r == ',' })
}

var severities = []string{"info", "low", "medium", "high", "critical"}

// Worse returns the higher of two severities, in lower case. An unknown word ranks above none only.
func Worse(a, b string) string {
	a, b = strings.ToLower(a), strings.ToLower(b)
	if a == "" || slices.Index(severities, b) > slices.Index(severities, a) {
		return b
	}
	return a
}
