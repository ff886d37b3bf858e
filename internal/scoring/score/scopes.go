package score

import (
	"slices"

	"assay/internal/stats/column"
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

// Index holds several experiments' scores by experiment and scope.
type Index struct {
	Experiments, Subsets []string // in the order of the table
	rows                 map[[2]string]schema.ScopeScore
}

// NewIndex indexes a table of scores.
func NewIndex(rows []schema.ScopeScore) Index {
	x := Index{rows: map[[2]string]schema.ScopeScore{}}
	for _, row := range rows {
		x.rows[[2]string{row.Experiment, row.Scope}] = row
		if schema.IsHeadline(row.Scope) {
			x.Experiments = append(x.Experiments, row.Experiment)
		}
	}
	x.Subsets = column.Distinct(Subsets(rows), func(row schema.ScopeScore) string { return row.Scope })
	return x
}

// At returns an experiment's scores in a scope, if it was scored on it.
func (x Index) At(experiment, scope string) (schema.ScopeScore, bool) {
	row, ok := x.rows[[2]string{experiment, scope}]
	return row, ok
}

// Overall returns an experiment's headline row, or a zero row.
func (x Index) Overall(experiment string) schema.ScopeScore {
	return x.rows[[2]string{experiment, schema.Unweighted}]
}
