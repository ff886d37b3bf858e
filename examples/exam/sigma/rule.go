package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bradleyjkemp/sigma-go"
	"github.com/bradleyjkemp/sigma-go/evaluator"
	"github.com/bradleyjkemp/sigma-go/evaluator/modifiers"
)

type rule struct {
	sigma.Rule
	name   string
	fields []string // those that it reads
	engine *evaluator.RuleEvaluator
	err    error // why it cannot run
}

func loadRules(paths []string) (rules []rule, err error) {
	seen := map[string]string{}
	for _, root := range paths {
		err := filepath.WalkDir(root+trailingSlash(root), func(path string, entry fs.DirEntry, err error) error {
			ext := filepath.Ext(path)
			if err != nil || entry.IsDir() || ext != ".yml" && ext != ".yaml" {
				return err
			}
			r := rule{name: strings.TrimSuffix(entry.Name(), ext)}
			if other, twice := seen[r.name]; twice {
				return fmt.Errorf("%s and %s have one name", other, path)
			}
			r.err = r.load(path)
			rules, seen[r.name] = append(rules, r), path
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(rules) == 0 {
		return nil, errors.New("found no rule; usage: sigma RULES...")
	}
	return rules, nil
}

// trailingSlash makes a walk follow a link to a folder.
func trailingSlash(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return string(filepath.Separator)
	}
	return ""
}

// load checks the whole rule, since the engine reports what it lacks only for events that get that far, or not at all.
func (r *rule) load(path string) (err error) {
	defer recoverAs(&err)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if r.Rule, err = sigma.ParseRule(text); err != nil {
		return err
	}
	if len(r.Detection.Conditions) == 0 {
		return errors.New("the rule has no condition")
	}
	if slices.ContainsFunc(r.Detection.Conditions, func(c sigma.Condition) bool { return c.Aggregation != nil }) {
		return errors.New("aggregations are not supported")
	}
	mappings := map[string]sigma.FieldMapping{}
	for _, name := range slices.Sorted(maps.Keys(r.Detection.Searches)) {
		search := r.Detection.Searches[name]
		if len(search.Keywords) > 0 {
			return fmt.Errorf("%s: keywords are not supported", name)
		}
		for _, matcher := range search.EventMatchers {
			for i := range matcher {
				if err := prepare(&matcher[i]); err != nil {
					return fmt.Errorf("%s: %s: %w", name, matcher[i].Field, err)
				}
				// Only a mapped field may have several values.
				r.fields, mappings[matcher[i].Field] = append(r.fields, matcher[i].Field), sigma.FieldMapping{TargetNames: []string{matcher[i].Field}}
			}
		}
	}
	r.engine = evaluator.ForRule(r.Rule, evaluator.WithConfig(sigma.Config{FieldMappings: mappings}),
		evaluator.WithPlaceholderExpander(func(_ context.Context, text string) ([]string, error) { return []string{text}, nil })) // %TEMP% is text
	return nil
}

// prepare refuses what the engine cannot compare, and spells wildcards, which it would take literally, as regular expressions.
func prepare(m *sigma.FieldMatcher) error {
	own := slices.DeleteFunc(slices.Clone(m.Modifiers), func(modifier string) bool { return modifier == "all" })
	var all []string
	if len(own) < len(m.Modifiers) {
		all = []string{"all"}
	}
	if _, err := modifiers.GetComparator(m.Field, nil, own...); err != nil {
		return fmt.Errorf("the modifier %s is not supported", strings.Join(own, "|"))
	}
	if m.Field == "" {
		return errors.New("keywords are not supported")
	}
	comparison, special := strings.Join(own, "|"), false
	for _, value := range m.Values {
		switch value.(type) {
		case nil:
			return errors.New("null is not supported")
		case string, int, float64, bool:
		default:
			return fmt.Errorf("the value %v is not supported", value)
		}
		text := fmt.Sprint(value)
		if comparison == "re" {
			if _, err := regexp.Compile(text); err != nil {
				return err
			}
		}
		special = special || strings.ContainsAny(text, "*?") || strings.Contains(text, `\\`)
	}
	frame, isText := map[string]string{"": "^%s$", "contains": "%s", "startswith": "^%s", "endswith": "%s$"}[comparison]
	if isText && special {
		own = []string{"re"}
		for i, value := range m.Values {
			m.Values[i] = "(?is)" + fmt.Sprintf(frame, wildcards.ReplaceAllStringFunc(fmt.Sprint(value), asRegexp))
		}
	}
	m.Modifiers = append(own, all...)
	return nil
}

var wildcards = regexp.MustCompile(`(?s)\\[\\*?]|.`)

func asRegexp(token string) string {
	switch {
	case token == "*":
		return ".*"
	case token == "?":
		return "."
	case len(token) == 2 && token[0] == '\\':
		return token
	}
	return regexp.QuoteMeta(token)
}

func (r rule) matches(rec record) (_ bool, err error) {
	defer recoverAs(&err)
	if !rec.from(r.Logsource) {
		return false, nil
	}
	if r.err != nil {
		return false, r.err
	}
	values := map[string]any{}
	for _, field := range r.fields {
		values[field] = rec.fields[field] // with no value, an absent field matches nothing
	}
	result, err := r.engine.Matches(context.Background(), values)
	return result.Match, err
}

func recoverAs(err *error) {
	if crash := recover(); crash != nil {
		*err = fmt.Errorf("the engine crashed: %v", crash)
	}
}
