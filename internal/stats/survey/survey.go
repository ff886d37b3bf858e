// Package survey estimates precision, recall and F1 as they would be if every finding were checked,
// from checks of a simple random sample.
//
// The checked findings count as they are, and the others are taken to hold as much change per finding.
// The variance is the delta method's, with the finite-population factor.
package survey

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"assay/internal/stats/inference"
)

// Group is counts that make one rate, such as a run's. The figure is the mean of the groups' rates.
type Group struct {
	TruePositives, FalsePositives float64 // with the checks in place
	Entries                       float64 // true positives and misses
	Unchecked                     int     // findings
	Weight                        float64 // what one of its findings counts for, on average
}

// Change is what one check did to the counts of its group. Most are zero.
type Change struct {
	Group                         int
	TruePositives, FalsePositives float64
}

// Rate is TP / (TP + Rate·misses + (1-Rate)·FP).
type Rate float64

// The rates.
const (
	Precision Rate = 0
	F1        Rate = 0.5
	Recall    Rate = 1
)

// Interval is an estimate with its 95% bounds.
type Interval struct{ Estimate, Low, High float64 }

// at returns the rate, and how a change in each count moves it.
func (r Rate) at(g Group) (rate, perTrue, perFalse float64) {
	w := float64(r)
	whole := (1-w)*(g.TruePositives+g.FalsePositives) + w*g.Entries
	if whole <= 0 {
		return 0, 0, 0
	}
	rate = g.TruePositives / whole
	return rate, (1 - (1-w)*rate) / whole, -(1 - w) * rate / whole
}

// Estimate needs a change for each of one or more checked findings.
func (r Rate) Estimate(groups []Group, sample []Change) Interval {
	n, groupCount := float64(len(sample)), float64(len(groups))
	var unchecked float64
	for _, g := range groups {
		unchecked += float64(g.Unchecked)
	}
	var mean Change
	for _, c := range sample {
		mean.TruePositives += c.TruePositives / n
		mean.FalsePositives += c.FalsePositives / n
	}

	// One group may have too few checks to go by. So the rates are made linear around the point
	// where every group has the sample's mean change, and each group's own changes act from there.
	var estimate, oneError float64
	perTrue, perFalse := make([]float64, len(groups)), make([]float64, len(groups))
	for i, g := range groups {
		around := g
		around.TruePositives = min(max(g.TruePositives+float64(g.Unchecked)*mean.TruePositives, 0), g.Entries)
		around.FalsePositives = max(g.FalsePositives+float64(g.Unchecked)*mean.FalsePositives, 0)
		var rate float64
		rate, perTrue[i], perFalse[i] = r.at(around)
		estimate += (rate - perTrue[i]*(around.TruePositives-g.TruePositives) - perFalse[i]*(around.FalsePositives-g.FalsePositives)) / groupCount
		if share := float64(g.Unchecked) / max(unchecked, 1); share*g.Weight > 0 {
			// Where findings outnumber entries, only so many of their errors can move a true positive.
			movesTrue := min(1, g.Entries/(g.Weight*share*(n+unchecked)))
			oneError += (perTrue[i]*math.Sqrt(movesTrue) - perFalse[i]) * g.Weight * share / groupCount
		}
	}
	effects := make([]float64, len(sample))
	for i, c := range sample {
		effects[i] = (perTrue[c.Group]*c.TruePositives + perFalse[c.Group]*c.FalsePositives) / groupCount
	}
	estimate = clamp(estimate + unchecked*stat.Mean(effects, nil))

	// Two imagined errors, one each way, give a sample without any an interval too.
	variance := stat.Variance(append(effects, oneError, -oneError), nil)
	margin := max(inference.Z95*math.Sqrt((n+unchecked)*unchecked*variance/n), oneError) // the last unchecked finding may be wrong too
	return Interval{estimate, clamp(estimate - margin), clamp(estimate + margin)}
}

func clamp(rate float64) float64 { return min(max(rate, 0), 1) }
