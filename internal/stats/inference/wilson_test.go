package inference

import (
	"math"
	"testing"
)

// The ends are the two shares from which p lies 1.96 standard errors away.
func TestWilson(t *testing.T) {
	for _, test := range []struct{ hits, n, low, high float64 }{{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}, {29, 29, 0.8830, 1}} {
		if low, high := Wilson(test.hits/test.n, test.n); math.Abs(low-test.low) > 1e-4 || math.Abs(high-test.high) > 1e-4 {
			t.Errorf("%v: got %v to %v", test, low, high)
		}
	}
}
