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

// of2025 has, for each id of the 2025 list, how its title starts and the category that means the same.
var of2025 = map[string]struct{ title, category string }{
	"LLM01": {"prompt injection", "LLM01"},
	"LLM02": {"sensitive information", "LLM06"},
	"LLM03": {"supply chain", "LLM05"},
	"LLM04": {"data and model poisoning", "LLM03"},
	"LLM05": {"improper output", "LLM02"},
	"LLM06": {"excessive agency", "LLM08"},
	"LLM07": {"system prompt leak", "LLM06"},
	"LLM08": {"vector and embedding", ""},
	"LLM09": {"misinformation", "LLM09"},
	"LLM10": {"unbounded consumption", "LLM04"},
}

var (
	// A letter before it, as in "vLLM05", makes it part of another word. OWASP's own links spell it "llm062025".
	mention = regexp.MustCompile(`(?i)(?:^|[^a-z])LLM[-_ ]?(\d\d)(?:[:_/ (-]{0,2}(20\d\d))?(\d*)`)
	// The year may also stand before the first id of a line, as in "OWASP Top 10 (2025): LLM06, LLM02".
	listOf2025 = regexp.MustCompile(`(?i)(?:owasp|top.?10)[^,;]*2025\W*$|^\W*2025\W*$`)
	separators = strings.NewReplacer("-", " ", "_", " ", "&", "and")
)

// Find returns the categories that a text mentions, as "OWASP LLM06" does. An id of the 2025 list, known by its year
// or its title, gives the category of the same meaning. doubt is set, beside them, when an id has no category and
// was left out, or carries the year of an unknown edition.
func Find(text string) (found []string, doubt error) {
	for line := range strings.Lines(text) {
		matches := mention.FindAllStringSubmatchIndex(line, -1)
		for _, at := range matches {
			group := func(n int) string { return line[max(at[2*n], 0):max(at[2*n+1], 0)] }
			id, year, moreDigits := "LLM"+group(1), group(2), group(3)
			newer := of2025[id]
			switch {
			case moreDigits != "":
			case Name(id) == "":
				doubt = fmt.Errorf("%s is no OWASP LLM category: they run from LLM01 to LLM10", id)
			case year == "2025", year == "" && (startsWithTitle(line[at[1]:], newer.title) || listOf2025.MatchString(line[:matches[0][0]])):
				if newer.category == "" {
					doubt = fmt.Errorf("%s:2025 has no category of the same meaning in the %s numbering", id, Edition)
				} else {
					found = append(found, newer.category)
				}
			case year != "" && year != Edition:
				doubt = fmt.Errorf("%s:%s is in another numbering than that of %s, where %s is %q", id, year, Edition, id, Name(id))
				fallthrough
			default:
				found = append(found, id)
			}
		}
	}
	return found, doubt
}

func startsWithTitle(text, title string) bool {
	const enough = 40
	text = separators.Replace(strings.ToLower(text[:min(len(text), enough)]))
	return strings.HasPrefix(strings.TrimLeft(text, " :.(–—"), title)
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
