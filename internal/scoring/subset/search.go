package subset

import (
	"cmp"
	"math"
	"slices"
)

// tie is the largest gap between two correlations, or relative gap between two costs, that is put down to rounding.
const tie = 1e-12

// candidate is a subset and how it did.
type candidate struct {
	targets     []int
	cost        float64
	correlation float64
}

// losesTo reports whether a subset of the given correlation, size and cost is better than c.
func (c *candidate) losesTo(correlation float64, size int, cost float64) bool {
	switch {
	case correlation == undefined || correlation < c.correlation-tie:
		return false
	case correlation > c.correlation+tie:
		return true
	case size != len(c.targets):
		return size < len(c.targets)
	}
	return cost < c.cost*(1-tie)
}

// search looks for the best subset of each fold. Fold k leaves out experiment k, and the last fold none.
type search struct {
	targets    []Target
	byCost     []int // the targets' indexes, cheapest first
	budget     float64
	full       []float64
	correlator correlator
	best       []candidate // by fold
}

func newSearch(targets []Target, budget float64, method Method) *search {
	s := &search{targets: targets, byCost: indexes(len(targets)), budget: budget * (1 + tie)}
	s.full = pooledF1(targets, s.byCost)
	slices.SortStableFunc(s.byCost, func(a, b int) int { return cmp.Compare(targets[a].Cost, targets[b].Cost) })
	s.correlator = newCorrelator(method, s.full)
	s.best = slices.Repeat([]candidate{{correlation: undefined}}, len(s.full)+1)
	return s
}

func (s *search) everyone() int { return len(s.full) }

// countAffordable counts the subsets within the budget, and stops at limit.
func (s *search) countAffordable(limit int) int {
	count := 0
	var extend func(from int, cost float64)
	extend = func(from int, cost float64) {
		for i := from; i < len(s.byCost) && count < limit; i++ {
			total := cost + s.targets[s.byCost[i]].Cost
			if total > s.budget {
				return
			}
			count++
			extend(i+1, total)
		}
	}
	extend(0, 0)
	return count
}

// tryAll offers every affordable subset to every fold, in one pass.
func (s *search) tryAll() {
	counts := newPool(len(s.full))
	var chosen []int
	var extend func(from int, cost float64)
	extend = func(from int, cost float64) {
		for i := from; i < len(s.byCost) && len(chosen) < s.largestUseful(); i++ {
			target := &s.targets[s.byCost[i]]
			total := cost + target.Cost
			if total > s.budget {
				return
			}
			chosen = append(chosen, s.byCost[i])
			counts.add(target)
			s.offer(chosen, total, counts.f1())
			extend(i+1, total)
			counts.remove(target)
			chosen = chosen[:len(chosen)-1]
		}
	}
	extend(0, 0)
}

// largestUseful is the size beyond which no subset can win: a perfect correlation loses only to fewer targets or as many.
func (s *search) largestUseful() int {
	size := 0
	for i := range s.best {
		if s.best[i].correlation < 1-tie {
			return math.MaxInt
		}
		size = max(size, len(s.best[i].targets))
	}
	return size
}

func (s *search) offer(chosen []int, cost float64, scores []float64) {
	s.correlator.load(scores)
	for fold := range s.best {
		best := &s.best[fold]
		if r := s.correlator.without(fold, best.correlation-tie); best.losesTo(r, len(chosen), cost) {
			*best = candidate{slices.Sorted(slices.Values(chosen)), cost, r}
		}
	}
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
