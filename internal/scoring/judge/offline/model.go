package offline

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// The signals. Each but far is from 0 to 1.
const (
	wording         = iota // the cosine of the two texts, unless both have a class and a place
	specificWording        // where they do, a cosine in which the words of the class count little
	nameInTitle            // how much of the entry's name is in the finding's title, where both have a class but not a place
	nameInText             // how much of it is anywhere in the finding, likewise
	sameClass              // the cosine of their classes, or 1 for an equal CWE
	sameFamily             // one flaw may go by the class of either
	noClass                // one of them has no known class
	nameForClass           // nameInText, where that is so
	otherEndpoint          // their texts name endpoints, and share none
	placed                 // both have a file, or both an endpoint of which one is a location
	near                   // 1 on the entry's lines or at its endpoint, and a half 5 lines away
	far                    // in its file, the logarithm of the lines between them, over 5
	elsewhere              // placed, and in another file or at another endpoint
	signalCount
)

type signals [signalCount]float64

// A comparison is the evidence on one finding and one entry.
type comparison struct {
	entry    int
	signals  signals
	ruledOut bool // their classes are unrelated, or they share nothing but a class
}

// A model turns comparisons into matches. Scores are the log-odds of a logistic regression.
type model struct {
	bias      float64
	weights   signals
	threshold float64 // the least score of a match
	margin    float64 // how far below the best entry a match may score
}

// fitted is what TestFit finds on all of the reference data.
var fitted = model{
	bias: -6.7,
	weights: signals{
		wording: 6.6, specificWording: 6.8, nameInTitle: 1.2, nameInText: 1.7,
		sameClass: 2.7, sameFamily: 1.7, noClass: 1.8, nameForClass: 4,
		otherEndpoint: -1.9, placed: 0.9, near: 3.7, far: -1.3, elsewhere: -1.4,
	},
	threshold: -1,
	margin:    1.6,
}

func (m *model) score(c *comparison) float64 {
	score := m.bias
	for i, weight := range &m.weights {
		score += weight * c.signals[i]
	}
	return score
}

// maxMatches keeps a vague finding from matching hundreds of like entries.
const maxMatches = 10

// pick returns the comparisons that are matches, in their order.
func (m *model) pick(compared []comparison, seed uint64) []*comparison {
	var picked []*comparison
	best := math.Inf(-1)
	for i := range compared {
		if c := &compared[i]; !c.ruledOut {
			if score := m.score(c); score >= max(m.threshold, best-m.margin) {
				picked, best = append(picked, c), max(best, score)
			}
		}
	}
	picked = slices.DeleteFunc(picked, func(c *comparison) bool { return m.score(c) < best-m.margin })
	if len(picked) > maxMatches {
		picked = m.draw(picked, best, seed)
	}
	return picked
}

// draw keeps the best of too many matches, and draws lots among those that score about the same.
// If every finding took the same ten of fifty like entries, no tool could find the other forty.
func (m *model) draw(picked []*comparison, best float64, seed uint64) []*comparison {
	const aboutTheSame = 0.5
	type lot struct {
		*comparison
		rank float64
	}
	lots, random := make([]lot, len(picked)), rand.NewPCG(seed, 0)
	for i, c := range picked {
		score := m.score(c)
		lots[i] = lot{c, score + aboutTheSame*float64(random.Uint64())/math.MaxUint64}
		if score == best {
			lots[i].rank += aboutTheSame
		}
	}
	slices.SortStableFunc(lots, func(a, b lot) int { return cmp.Compare(b.rank, a.rank) })
	picked = picked[:maxMatches]
	for i := range picked {
		picked[i] = lots[i].comparison
	}
	slices.SortFunc(picked, func(a, b *comparison) int { return a.entry - b.entry })
	return picked
}
