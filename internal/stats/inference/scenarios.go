package inference

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Range returns how far apart n normal values of this variance lie at most, 19 times in 20. It allows for every pair of them.
func Range(n int, variance float64) float64 {
	if n < 2 {
		return 0
	}
	return math.Sqrt(2*variance) * distuv.UnitNormal.Quantile(1-Alpha/float64(n*(n-1)))
}

// Signs returns the two-sided p-value of the exact sign test, from the items that one side or the other has won.
// For items that pass or fail it is McNemar's test.
func Signs(won, lost int64) float64 {
	if won == lost {
		return 1
	}
	return min(1, 2*distuv.Binomial{N: float64(won + lost), P: 0.5}.CDF(float64(min(won, lost))))
}

// RateGapVariance returns the variance of the gap between two pass rates of one item, were both to come from one source.
// Summed over items, it is that of the Cochran-Mantel-Haenszel test.
func RateGapVariance(passedA, triesA, passedB, triesB int64) float64 {
	passed, tries := float64(passedA+passedB), float64(triesA+triesB)
	return passed * (tries - passed) / ((tries - 1) * float64(triesA*triesB))
}
