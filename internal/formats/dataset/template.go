package dataset

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/input"
)

// Placeholder stands in a template for all or part of a file's or a folder's name.
type Placeholder int

// The placeholders.
const (
	ByTarget Placeholder = iota
	ByExperiment
	ByRun
)

var placeholderNames = []string{"target", "experiment", "run"}

// Names is what a path gives for each placeholder, or "".
type Names [3]string

// Template is a path below a checkout, with placeholders, and with * for text that means nothing.
type Template struct {
	Text     string
	has      [len(Names{})]bool
	segments []segment
}

// segment is the template of one file's or folder's name.
type segment struct {
	expression string        // with anyTarget where {target} stands
	groups     []Placeholder // of the expression
	loose      *regexp.Regexp
	known      *regexp.Regexp // loose, for the known targets alone; may be nil
}

const anyTarget = `(?P<target>.+?)`

var templateToken = regexp.MustCompile(`\{[^{}]*\}|\*+|[^{}*]+|.`)

// ParseTemplate reads a template that may use some placeholders.
func ParseTemplate(text string, allowed ...Placeholder) (*Template, error) {
	t := &Template{Text: path.Clean(strings.ReplaceAll(strings.TrimSpace(text), `\`, "/"))}
	hasDrive := strings.Index(t.Text, ":/") == 1
	if path.IsAbs(t.Text) || hasDrive || strings.HasPrefix(t.Text+"/", "../") || t.Text == "." {
		return nil, errors.New("expected a path inside the checkout, and relative to it")
	}
	for part := range strings.SplitSeq(t.Text, "/") {
		var s segment
		for _, token := range templateToken.FindAllString(part, -1) {
			by := Placeholder(slices.Index(placeholderNames, strings.ToLower(strings.Trim(token, "{ }"))))
			switch {
			case token == "*":
				s.expression += ".*?"
			case token[0] == '*':
				return nil, errors.New("** is not known: write one * for each level of folders")
			case !strings.ContainsAny(token, "{}"):
				s.expression += regexp.QuoteMeta(token)
			case !slices.Contains(allowed, by):
				return nil, fmt.Errorf("%s is no placeholder here: use {%s}", input.Quote(token), strings.Join(placeholderNames[:len(allowed)], "}, {"))
			default:
				s.expression += "(?P<" + placeholderNames[by] + ">.+?)"
				s.groups = append(s.groups, by)
				t.has[by] = true
			}
		}
		var err error
		if s.loose, err = regexp.Compile("^(?s)" + s.expression + "$"); err != nil {
			return nil, errors.New("the path is too long, or no text")
		}
		t.segments = append(t.segments, s)
	}
	return t, nil
}

// Has reports whether the template uses a placeholder.
func (t *Template) Has(by Placeholder) bool { return t.has[by] }

// Depth is the number of names in a path that fits.
func (t *Template) Depth() int { return len(t.segments) }

// Knowing returns a template that prefers these targets where a name can be split in several ways,
// as my_tool_my_app.json can by {experiment}_{target}.json.
func (t *Template) Knowing(targets []string) *Template {
	quoted := make([]string, len(targets))
	for i, target := range targets {
		quoted[i] = regexp.QuoteMeta(target)
	}
	slices.SortStableFunc(quoted, func(a, b string) int { return len(b) - len(a) })
	knownTarget := "(" + strings.Join(quoted, "|") + ")"
	knowing := *t
	knowing.segments = slices.Clone(t.segments)
	for i, s := range t.segments {
		wildcards := len(s.groups) + strings.Count(s.expression, ".*?")
		if len(targets) > 0 && strings.Contains(s.expression, anyTarget) && wildcards > 1 {
			// With too many targets for one expression, the loose one is left.
			knowing.segments[i].known, _ = regexp.Compile("^(?s)" + strings.ReplaceAll(s.expression, anyTarget, knownTarget) + "$")
		}
	}
	return &knowing
}

// Step fits the name at some depth of a path, given what the names above it gave.
func (t *Template) Step(depth int, name string, above Names) (Names, bool) {
	s := t.segments[depth]
	for _, expression := range []*regexp.Regexp{s.known, s.loose} {
		if expression == nil {
			continue
		}
		match, names := expression.FindStringSubmatch(name), above
		fits := match != nil
		for i := 0; fits && i < len(s.groups); i++ {
			by := s.groups[i]
			fits = names[by] == "" || names[by] == match[i+1]
			names[by] = match[i+1]
		}
		if fits {
			return names, true
		}
	}
	return above, false
}

// Match fits a whole path.
func (t *Template) Match(file string) (names Names, fits bool) {
	parts := strings.Split(file, "/")
	fits = len(parts) == len(t.segments)
	for depth := 0; fits && depth < len(parts); depth++ {
		names, fits = t.Step(depth, parts[depth], names)
	}
	return names, fits
}
