package offline

import (
	"cmp"
	"math"
	"slices"
)

// The signals. Each but the last is from 0 to 1.
const (
	wording       = iota // the cosine of the two texts
	nameInTitle          // how much of the entry's name is in the finding's title
	nameInText           // how much of it is anywhere in the finding
	sameClass            // the cosine of their classes
	otherEndpoint        // both name endpoints, and share none: 1, or 2 when the finding's URL is one
	signalCount
)

// A comparison is the evidence on one finding and one entry.
type comparison struct {
	signals   [signalCount]float64
	samePlace bool // they share a precise class, and the finding's URL or file is the entry's
	unrelated bool // each names a precise class, and they have no class or family in common
}

// A model turns comparisons into matches. Scores are the log-odds of a logistic regression.
type model struct {
	bias      float64
	weights   [signalCount]float64
	threshold float64 // the least score of a match
	margin    float64 // how far below the best entry a match may score
}

// fitted is what TestFit finds on all of the reference data.
var fitted = model{
	bias:      -6,
	weights:   [...]float64{wording: 6.8, nameInTitle: 2.2, nameInText: 1.3, sameClass: 3.6, otherEndpoint: -1.8},
	threshold: -0.75,
	margin:    2.5,
}

// maxMatches keeps a vague finding from matching hundreds of like entries.
const maxMatches = 10

func (m *model) score(c *comparison) float64 {
	score := m.bias
	for i, weight := range m.weights {
		score += weight * c.signals[i]
	}
	if c.unrelated {
		// Two flaws in one place share many words.
		return math.Inf(-1)
	}
	if c.samePlace {
		// That is enough with no word in common, as from a terse scanner or in another language.
		return max(score, m.threshold)
	}
	return score
}

// pick returns the entries that match, in ascending order.
func (m *model) pick(compared []comparison) []int {
	var picked []int
	best := math.Inf(-1)
	for e := range compared {
		if score := m.score(&compared[e]); score >= max(m.threshold, best-m.margin) {
			picked = append(picked, e)
			best = max(best, score)
		}
	}
	picked = slices.DeleteFunc(picked, func(e int) bool { return m.score(&compared[e]) < best-m.margin })
	if len(picked) > maxMatches {
		slices.SortStableFunc(picked, func(a, b int) int { return cmp.Compare(m.score(&compared[b]), m.score(&compared[a])) })
		picked = picked[:maxMatches]
		slices.Sort(picked)
	}
	return picked
}
