// Package inference says how far a few repeated runs support a difference between two rates.
//
// Summarize each side's counts with NewRate, test the two with Compare, correct a family of tests with Holm,
// and ask a Planner how many runs an unsettled difference would take. No function returns NaN.
package inference

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the chance of a false claim that a test, or a corrected family of tests, may run.
const Alpha = 0.05

// Noise is the largest gap between two scores that is put down to rounding.
const Noise = 1e-12

// The reasons why two samples cannot be tested.
var (
	ErrOneRun     = errors.New("a test needs two runs on each side")
	ErrNoVariance = errors.New("neither side varies from run to run")
)

// Sample summarizes repeated measurements.
type Sample struct {
	N        int
	Mean     float64
	Variance float64 // the sample variance; 0 for fewer than two values
}

// Describe summarizes values. Values that differ by rounding alone have no variance.
func Describe(values []float64) Sample {
	switch len(values) {
	case 0:
		return Sample{}
	case 1:
		return Sample{N: 1, Mean: values[0]}
	}
	mean, variance := stat.MeanVariance(values, nil)
	if variance < Noise*Noise {
		variance = 0
	}
	return Sample{N: len(values), Mean: mean, Variance: variance}
}

// Test is the outcome of Welch's t-test of one mean less another.
type Test struct {
	P         float64 // two-sided
	CohensD   float64 // the difference over the root of the mean of the two variances
	Low, High float64 // the interval of the difference at confidence 1 - Alpha
}

// Welch tests a's mean against b's without assuming equal variances.
func Welch(a, b Sample) (Test, error) {
	if a.N < 2 || b.N < 2 {
		return Test{}, ErrOneRun
	}
	if a.Variance == 0 && b.Variance == 0 {
		return Test{}, ErrNoVariance
	}
	va, vb := a.Variance/float64(a.N), b.Variance/float64(b.N)
	t := student((va + vb) * (va + vb) / (va*va/float64(a.N-1) + vb*vb/float64(b.N-1)))
	difference, stdErr := a.Mean-b.Mean, math.Sqrt(va+vb)
	margin := t.Quantile(1-Alpha/2) * stdErr
	return Test{
		P:       min(1, 2*t.Survival(math.Abs(difference)/stdErr)),
		CohensD: difference / math.Sqrt((a.Variance+b.Variance)/2),
		Low:     difference - margin,
		High:    difference + margin,
	}, nil
}

func student(freedom float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}
}
