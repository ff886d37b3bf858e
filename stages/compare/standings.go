package compare

import (
	"cmp"
	"slices"

	"assay/internal/stats/inference"
	"assay/internal/sys/natural"
	"assay/internal/sys/numfield"
	"assay/schema"
)

// rank sorts the experiments, the best mean F1 first.
func rank(experiments []*experiment) {
	slices.SortFunc(experiments, func(a, b *experiment) int {
		if !sameScore(a.overall.F1, b.overall.F1) {
			return cmp.Compare(b.overall.F1, a.overall.F1)
		}
		return natural.Compare(a.label, b.label)
	})
}

func sameScore(a, b float64) bool { return max(a-b, b-a) <= inference.Noise }

// standings has a row for each of the ranked experiments.
func standings(ranked []*experiment) []schema.Standing {
	rows := make([]schema.Standing, len(ranked))
	for i, e := range ranked {
		rows[i] = e.standing()
		rows[i].Rank = int64(i + 1)
		if i > 0 && sameScore(rows[i].F1, rows[i-1].F1) {
			rows[i].Rank = rows[i-1].Rank
		}
	}
	for i := range rows {
		if rows[i].TotalCost == nil {
			continue
		}
		rival := slices.IndexFunc(rows, func(other schema.Standing) bool { return beats(&other, &rows[i]) })
		rows[i].Frontier = new(rival < 0)
		if rival >= 0 {
			rows[i].BeatenBy = rows[rival].Experiment
		}
	}
	return rows
}

// beats reports whether a is as good as b on both F1 and cost, and better on one. An unknown cost beats nothing.
func beats(a, b *schema.Standing) bool {
	if a.TotalCost == nil || a.Rank > b.Rank {
		return false
	}
	if sameScore(*a.TotalCost, *b.TotalCost) {
		return a.Rank < b.Rank
	}
	return *a.TotalCost < *b.TotalCost
}

func (e *experiment) standing() schema.Standing {
	s := e.overall
	row := schema.Standing{
		Experiment: e.label, Runs: s.Runs,
		CumulativeF1: e.cumulativeF1, TotalCost: e.cost.TotalCost, MissingTargets: s.MissingTargets, Basis: s.Basis,
	}
	for _, name := range numfield.Names[schema.Scores]() {
		numfield.Set(&row, name, numfield.Get(&s.Scores, name))
	}
	if s.Runs > 1 {
		row.F1Std, row.TotalCostStd = &s.F1Std, e.cost.TotalCostStd
	}
	return row
}
