package scenario

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/schema"
)

// Selection picks scenarios: those that fit one of the names, if any is given, and one of the categories.
// Both may hold the wildcards * and ?, and case does not matter.
type Selection struct{ Names, Categories []string }

// SelectionParams are those of a stage that takes a Selection.
var SelectionParams = []stage.Param{
	{Name: "names", Type: stage.String, Help: "the ids of the scenarios to pick, as a JSON list; * and ? are wildcards"},
	{Name: "categories", Type: stage.String, Help: "their categories, likewise"},
}

// SelectionOf is the reverse of Params.
func SelectionOf(params stage.Params) Selection {
	return Selection{schema.List(params["names"]).Items(), schema.List(params["categories"]).Items()}
}

// Params returns the values of SelectionParams.
func (s Selection) Params() stage.Params {
	return stage.Params{"names": string(schema.ListOf(s.Names)), "categories": string(schema.ListOf(s.Categories))}
}

// String describes the selection. It is empty for all scenarios.
func (s Selection) String() string {
	var parts []string
	if len(s.Names) > 0 {
		parts = append(parts, "named "+strings.Join(s.Names, " or "))
	}
	if len(s.Categories) > 0 {
		parts = append(parts, "of category "+strings.Join(s.Categories, " or "))
	}
	return strings.Join(parts, " and ")
}

// Picks reports whether a scenario is among those picked.
func (s Selection) Picks(id, category string) bool {
	oneOf := func(patterns []string, text string) bool {
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, text) })
	}
	return oneOf(s.Names, id) && oneOf(s.Categories, category)
}

// Check returns an error for a name or a category that picks nothing, given each scenario's category by its id.
func (s Selection) Check(categories map[string]string) error {
	picksSome := func(part Selection) bool {
		for id, category := range categories {
			if part.Picks(id, category) {
				return true
			}
		}
		return false
	}
	for _, category := range s.Categories {
		if !picksSome(Selection{Categories: []string{category}}) {
			return fmt.Errorf("no scenario is of category %q; the categories are %q", category, slices.Compact(slices.Sorted(maps.Values(categories))))
		}
	}
	for _, name := range s.Names {
		if part := (Selection{[]string{name}, s.Categories}); !picksSome(part) {
			return fmt.Errorf("no scenario is %v", part)
		}
	}
	return nil
}

func fits(pattern, text string) bool {
	matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(text))
	return matched || strings.EqualFold(pattern, text)
}
