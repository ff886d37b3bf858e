package subset

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// undefined is the correlation of scores that do not vary. It is below every real one.
const undefined = -2.0

// correlation is the figure that is reported. Both series must vary.
func correlation(method Method, x, y []float64) float64 {
	if method == Spearman {
		x, y = rankAll(x).ranks, rankAll(y).ranks
	}
	r := stat.Correlation(x, y, nil)
	if math.Abs(r) > 1-tie {
		return math.Copysign(1, r)
	}
	return r
}

// A correlator compares a million subsets' scores with the full suite's. It gets the correlation
// with each experiment left out from sums over all of them, which makes one search serve every fold.
type correlator interface {
	load(scores []float64)
	// without returns the correlation of the loaded scores, leaving out one experiment, or none
	// when out is their number. It may return undefined for a correlation below floor.
	without(out int, floor float64) float64
}

func newCorrelator(method Method, full []float64) correlator {
	if method == Spearman {
		return &spearman{x: rankAll(full), y: rankAll(full)}
	}
	p := &pearson{x: make([]float64, len(full)), y: make([]float64, len(full))}
	p.yy = center(p.y, full)
	p.leverage = float64(len(full)) / float64(len(full)-1)
	return p
}

// quotient turns sums of products into a correlation.
func quotient(xy, xx, yy float64) float64 {
	const flat = 1e-14 // what rounding leaves of a sum of squares that should be 0
	if xx < flat || yy < flat {
		return undefined
	}
	return xy / math.Sqrt(xx*yy)
}

type pearson struct {
	x, y       []float64 // less their means
	xx, xy, yy float64
	leverage   float64 // leaving a point out also moves the mean
}

// center writes values less their mean to centered, and returns their sum of squares.
func center(centered, values []float64) (squares float64) {
	mean := stat.Mean(values, nil)
	for i, v := range values {
		centered[i] = v - mean
		squares += centered[i] * centered[i]
	}
	return squares
}

func (p *pearson) load(scores []float64) {
	p.xx, p.xy = center(p.x, scores), 0
	for i, x := range p.x {
		p.xy += x * p.y[i]
	}
}

func (p *pearson) without(out int, _ float64) float64 {
	if out == len(p.x) {
		return quotient(p.xy, p.xx, p.yy)
	}
	x, y := p.x[out], p.y[out]
	return quotient(p.xy-p.leverage*x*y, p.xx-p.leverage*x*x, p.yy-p.leverage*y*y)
}

// ranking gives each value the number of values below it less the number above it.
// That is twice its rank less twice the mean rank, with equal values sharing theirs.
type ranking struct {
	ranks   []float64
	equals  []float64 // how many values equal each one, itself included
	squares float64
	order   []int // kept between calls, since like subsets give like orders
}

func rankAll(values []float64) *ranking {
	r := &ranking{ranks: make([]float64, len(values)), equals: make([]float64, len(values)), order: indexes(len(values))}
	r.rank(values)
	return r
}

func (r *ranking) rank(values []float64) {
	slices.SortFunc(r.order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	r.squares = 0
	for low, high := 0, 0; low < len(values); low = high {
		for high < len(values) && values[r.order[high]] == values[r.order[low]] {
			high++
		}
		for _, i := range r.order[low:high] {
			r.ranks[i], r.equals[i] = float64(low+high-len(values)), float64(high-low)
			r.squares += r.ranks[i] * r.ranks[i]
		}
	}
}

// squaresWithout is the sum of the squared ranks once a value is left out and the rest are ranked again.
func (r *ranking) squaresWithout(out int) float64 {
	n, equals := float64(len(r.ranks)), r.equals[out]
	return r.squares - n*(n-1) + equals*(equals-1)
}

// rankWithout is the rank of value i once another is left out.
func (r *ranking) rankWithout(i, out int) float64 {
	return r.ranks[i] - max(-1, min(1, r.ranks[i]-r.ranks[out]))
}

type spearman struct {
	x, y *ranking
	gaps float64 // the sum of the squared differences in rank
}

func (s *spearman) load(scores []float64) {
	s.x.rank(scores)
	s.gaps = 0
	for i, x := range s.x.ranks {
		gap := x - s.y.ranks[i]
		s.gaps += gap * gap
	}
}

func (s *spearman) without(out int, floor float64) float64 {
	n := len(s.x.ranks)
	if out == n {
		return fromGaps(s.gaps, s.x.squares, s.y.squares)
	}
	xx, yy := s.x.squaresWithout(out), s.y.squaresWithout(out)

	// Ranking again moves each gap by at most 2, so the triangle inequality bounds the
	// correlation, and most subsets are turned down without a pass over the experiments.
	own := s.x.ranks[out] - s.y.ranks[out]
	least := max(0, math.Sqrt(s.gaps-own*own)-2*math.Sqrt(float64(n-1)))
	if fromGaps(least*least, xx, yy) < floor-tie {
		return undefined
	}

	gaps := 0.0
	for i := range n {
		if i != out {
			gap := s.x.rankWithout(i, out) - s.y.rankWithout(i, out)
			gaps += gap * gap
		}
	}
	return fromGaps(gaps, xx, yy)
}

func fromGaps(gaps, xx, yy float64) float64 { return quotient((xx+yy-gaps)/2, xx, yy) }
