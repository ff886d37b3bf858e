package inference

import (
	"cmp"
	"slices"
)

// Holm returns the p-values of a family of tests, in the same order, adjusted by Holm's step-down
// method. Claiming every result under Alpha then makes any false claim with a chance of at most Alpha.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })

	adjusted := make([]float64, len(p))
	highest := 0.0
	for step, i := range order {
		highest = max(highest, min(1, float64(len(p)-step)*p[i]))
		adjusted[i] = highest
	}
	return adjusted
}

// HolmLevels returns the level at which Holm's method tries each test, given its adjusted p-values.
// A test's interval at that level excludes 0 just when the method claims it.
func HolmLevels(p, adjusted []float64) []float64 {
	open := len(p)
	for _, value := range adjusted {
		if value < Alpha {
			open--
		}
	}
	sorted := slices.Sorted(slices.Values(p))
	levels := make([]float64, len(p))
	for i, value := range p {
		step, _ := slices.BinarySearch(sorted, value)
		levels[i] = Alpha / float64(max(open, len(p)-step))
	}
	return levels
}
