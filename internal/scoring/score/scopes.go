package score

import (
	"slices"

	"assay/schema"
)

// Overall returns the headline row of a summary, or a zero row.
func Overall(summary []schema.ScopeScore) schema.ScopeScore {
	if i := slices.IndexFunc(summary, func(row schema.ScopeScore) bool { return schema.IsHeadline(row.Scope) }); i >= 0 {
		return summary[i]
	}
	return schema.ScopeScore{}
}

// Subsets returns a summary's rows without the overalls.
func Subsets(summary []schema.ScopeScore) []schema.ScopeScore {
	return slices.DeleteFunc(slices.Clone(summary), func(row schema.ScopeScore) bool { return schema.IsOverall(row.Scope) })
}
