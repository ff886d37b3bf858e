package offline

import (
	"cmp"
	"slices"

	"assay/internal/scoring/judge"
)

// Rank returns the indexes of the real entries, from the one that the finding is likeliest to describe.
func (a Atlas) Rank(q judge.Question) (order []int) {
	scores, finding := make([]float64, len(a.truth)), a.probe(q)
	for _, c := range a.compare(&finding) {
		scores[c.entry] = fitted.score(&c) - fitted.bias
	}
	for e := range a.truth {
		if a.truth[e].IsVulnerable {
			order = append(order, e)
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return order
}
