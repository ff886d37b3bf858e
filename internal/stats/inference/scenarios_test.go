package inference

import (
	"math"
	"testing"
)

func TestSignsAgreeWithTheBinomial(t *testing.T) {
	for _, c := range []struct {
		won, lost int64
		p         float64
	}{{0, 0, 1}, {6, 0, 2.0 / 64}, {1, 9, 22.0 / 1024}, {3, 2, 1}} {
		if got := Signs(c.won, c.lost); math.Abs(got-c.p) > 1e-12 {
			t.Errorf("%d to %d: got %v, want %v", c.won, c.lost, got, c.p)
		}
	}
}

// The 95% points of the range of standard normal values are 2.77 for two, and 3.31 for three.
func TestRangeIsExactForTwoAndErrsWide(t *testing.T) {
	if two, three := Range(2, 1), Range(3, 1); math.Abs(two-2.77) > 0.005 || three < 3.31 || three > 3.4 {
		t.Errorf("got %v and %v", two, three)
	}
}
