package score

import (
	"math"
	"testing"

	"assay/internal/scoring/metric"
	"assay/schema"
)

func TestDifferencesAreTestedOnTheRateThatIsShown(t *testing.T) {
	scores := schema.Scores{TruePositives: 7, FalsePositives: 3, FalseNegatives: 11}
	setRates(&scores)
	for _, m := range metric.In(metric.Tests) {
		count := countOf(m.Column, scores.TruePositives, scores.FalsePositives, scores.FalseNegatives)
		tested, shown := count.Part/count.Whole, m.Of(&scores)
		if math.IsNaN(shown) || math.Abs(tested-shown) > 1e-12 {
			t.Errorf("%s is %v, but %v is tested: give it a missWeight, or take it out of Tests", m.Column, shown, tested)
		}
	}
}
