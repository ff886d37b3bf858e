package compare

import (
	"cmp"
	"slices"

	"assay/internal/scoring/floor"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/internal/stats/inference"
	"assay/internal/sys/natural"
	"assay/internal/sys/numfield"
	"assay/schema"
)

// leadOf returns the metric that ranks the experiments.
func leadOf(experiments []*experiment) metric.Metric { return metric.Lead(basesOf(experiments)...) }

func basesOf(experiments []*experiment) []schema.Basis {
	bases := make([]schema.Basis, len(experiments))
	for i, e := range experiments {
		bases[i] = e.overall.Basis
	}
	return bases
}

// rank sorts the experiments, the best mean first, and marks those that do not compare with the rest.
func rank(experiments []*experiment) {
	by := leadOf(experiments)
	slices.SortFunc(experiments, func(a, b *experiment) int {
		if x, y := by.Of(&a.overall.Scores), by.Of(&b.overall.Scores); !sameScore(x, y) {
			return cmp.Compare(y, x)
		}
		return natural.Compare(a.label, b.label)
	})
	for i, mark := range score.DiffersIn(basesOf(experiments)) {
		experiments[i].differsIn = mark
	}
}

func sameScore(a, b float64) bool { return max(a-b, b-a) <= inference.Noise }

// standings has a row for each of the ranked experiments.
func standings(ranked []*experiment) []schema.Standing {
	rows, by := make([]schema.Standing, len(ranked)), leadOf(ranked)
	for i, e := range ranked {
		rows[i] = e.standing()
		rows[i].Rank = int64(i + 1)
		if i > 0 && sameScore(by.Of(&e.overall.Scores), by.Of(&ranked[i-1].overall.Scores)) {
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

// beats reports whether a is as good as b on both score and cost, and better on one. An unknown cost beats nothing.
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
		Experiment: e.label, Runs: s.Runs, DiffersIn: e.differsIn, GuessF1: floor.Of(s, e.guesses).F1,
		CumulativeF1: e.cumulativeF1, TotalCost: e.cost.TotalCost, MissingTargets: s.MissingTargets, FailedAttempts: s.FailedAttempts, Basis: s.Basis,
	}
	for _, name := range numfield.Names[schema.Scores]() {
		numfield.Set(&row, name, numfield.Get(&s.Scores, name))
		if s.Runs > 1 {
			numfield.Set(&row, name+"Std", numfield.Get(&s.Spread, name+"Std"))
		}
	}
	if s.Runs > 1 {
		row.TotalCostStd = e.cost.TotalCostStd
	}
	return row
}
