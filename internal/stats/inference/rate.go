package inference

import "math"

// Count is what one target adds to a rate in one run: the run's rate is the sum of its parts over the sum of its wholes.
// Part is in truth entries. For recall it is the true positives, and Whole the entries.
type Count struct {
	Part, Whole float64
	Imputed     bool // the attempt failed, and these are the means of the target's other attempts
}

// Rate summarizes a rate over runs. Its Sample is that of the runs' rates.
type Rate struct {
	Sample
	targets         []Count  // means over runs
	byRun, byTarget variance // of the mean; zero with one run
}

// NewRate summarizes counts by run and target. Every run has the same targets, in the same order.
func NewRate(runs [][]Count) Rate {
	if len(runs) == 0 {
		return Rate{}
	}
	n := float64(len(runs))
	targets, rates, wholes := make([]Count, len(runs[0])), make([]float64, len(runs)), make([]float64, len(runs))
	for r, counts := range runs {
		for t, count := range counts {
			targets[t].Part += count.Part / n
			targets[t].Whole += count.Whole / n
		}
		if total := sum(counts); total.Whole > 0 {
			rates[r], wholes[r] = total.Part/total.Whole, total.Whole
		}
	}
	rate := Rate{Sample: Describe(rates), targets: targets}
	if rate.N < 2 {
		return rate
	}

	// By the delta method, a run's distance from the mean is a sum with a term for each target.
	var hidden, seenOnce, seenOften float64
	for t, target := range targets {
		var terms []float64
		for r, counts := range runs {
			switch {
			case counts[t].Imputed:
			case wholes[r] == 0:
				terms = append(terms, -rate.Mean/float64(len(targets)))
			default:
				terms = append(terms, (counts[t].Part-rate.Mean*counts[t].Whole)/wholes[r])
			}
		}
		sample := Describe(terms)
		if sample.N < 2 {
			seenOnce += target.Whole
			continue
		}
		seenOften += target.Whole
		ofMean := varianceOfMean(sample)
		rate.byTarget = rate.byTarget.plus(ofMean)
		// Imputed counts do not vary, so the runs' own spread lacks this much.
		hidden += ofMean.value * (1 - float64(sample.N*(sample.N-1))/(n*(n-1)))
	}
	if seenOften > 0 {
		// A target that completed once is taken to vary as the others do.
		borrowed := n * seenOnce / seenOften
		hidden += borrowed * rate.byTarget.value
		rate.byTarget = rate.byTarget.times(1 + borrowed)
	}
	rate.byRun = varianceOfMean(Sample{N: rate.N, Variance: rate.Variance + n*hidden})
	return rate
}

// Interval returns where the mean of many more runs would lie, at confidence 1 - Alpha. It reports false for one run.
func (r Rate) Interval() (low, high float64, ok bool) {
	d, err := nested(r.Mean, r.byTarget, r.byRun)
	if err != nil {
		return r.Mean, r.Mean, r.N > 1
	}
	low, high = d.Interval(Alpha)
	return max(0, low), high, true
}

func sum(counts []Count) (total Count) {
	for _, count := range counts {
		total.Part += count.Part
		total.Whole += count.Whole
	}
	return total
}

// variance is a sum of estimated variances, with the sums that its degrees of freedom come from.
type variance struct{ value, satterthwaite, unbiased float64 }

func varianceOfMean(s Sample) variance {
	n := float64(s.N)
	v := s.Variance / n
	return variance{v, v * v / (n - 1), v * v / (n + 1)}
}

func (v variance) plus(w variance) variance {
	return variance{v.value + w.value, v.satterthwaite + w.satterthwaite, v.unbiased + w.unbiased}
}

func (v variance) times(k float64) variance {
	return variance{k * v.value, k * k * v.satterthwaite, k * k * v.unbiased}
}

func (v variance) isZero() bool { return v.value < Noise*Noise }

// freedom is Satterthwaite's degrees of freedom, as Welch's t-test has them.
func (v variance) freedom() float64 { return v.value * v.value / v.satterthwaite }

// unbiasedFreedom allows for the squares of estimates being too large, which adds up over many terms of few runs.
func (v variance) unbiasedFreedom() float64 { return math.Max(1, v.value*v.value/v.unbiased-2) }
