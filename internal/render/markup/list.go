package markup

import (
	"fmt"
	"slices"
	"strings"
)

// List writes "a, b and c". Of a list too long to read, it counts the rest.
func List(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), Count(float64(len(names)-most+1))+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// First returns at most so many items, and then "and 3 more" for any others.
func First(most int, items []string) []string {
	if len(items) <= most {
		return items
	}
	return append(slices.Clone(items[:most]), fmt.Sprintf("and %d more", len(items)-most))
}
