package inference

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// MinTargets is the fewest that can be paired: one side leads on all of five by a chance above Alpha.
const MinTargets = 6

const (
	stepsPerTarget = 32  // leads are rounded to this many steps on average, so that swaps are counted and not sampled
	mostCounted    = 128 // beyond so many leads, their sum is taken as normal
)

// swaps is a permutation test. If two tools are alike, each target's lead could as well have been the other's.
type swaps struct {
	leads    []int // their sizes, in steps; ties are left out
	observed int   // the size of their sum
	step     float64
	entry    float64 // what one truth entry adds to the rate
}

func pairByTarget(estimate float64, a, b []Count) (Difference, bool) {
	totalA, totalB := sum(a), sum(b)
	if len(a) < MinTargets || len(a) != len(b) || totalA.Whole == 0 || totalB.Whole == 0 {
		return Difference{}, false
	}
	// The rate of both together is the same after any swap. Leads that are measured from it add up to the difference.
	pooled := (totalA.Part + totalB.Part) / (totalA.Whole + totalB.Whole)
	s := &swaps{entry: (1/totalA.Whole + 1/totalB.Whole) / 2}
	var leads []float64
	var sizes, squares float64
	for t := range a {
		if lead := s.entry * (a[t].Part - b[t].Part - pooled*(a[t].Whole-b[t].Whole)); math.Abs(lead) > Noise {
			leads = append(leads, lead)
			sizes += math.Abs(lead)
			squares += lead * lead
		}
	}
	s.step = sizes / float64(stepsPerTarget*max(1, len(leads)))
	for _, lead := range leads {
		steps := max(1, math.Round(math.Abs(lead)/s.step))
		s.leads = append(s.leads, int(steps))
		s.observed += int(math.Copysign(steps, lead))
	}
	s.observed = max(s.observed, -s.observed)
	_, tail := s.tails()
	return Difference{Estimate: estimate, Method: PairedByTarget, P: tail(s.observed), stdErr: math.Sqrt(squares), swaps: s}, true
}

// tails returns the largest sum of leads, and the chance that random swaps give a sum of at least some size.
func (s *swaps) tails() (most int, tail func(size int) float64) {
	squares := 0.0
	for _, lead := range s.leads {
		most, squares = most+lead, squares+float64(lead)*float64(lead)
	}
	if len(s.leads) > mostCounted {
		return most, func(size int) float64 { return 2 * distuv.UnitNormal.Survival(float64(size)/math.Sqrt(squares)) }
	}
	// ways[k] counts the swaps that give away k steps, which lowers the sum by 2k. The other half mirrors this one.
	ways, reached := make([]float64, most/2+1), 0
	ways[0] = 1
	for _, lead := range s.leads {
		reached = min(reached+lead, most/2)
		for k := reached; k >= lead; k-- {
			ways[k] += ways[k-lead]
		}
	}
	for k := 1; k < len(ways); k++ {
		ways[k] += ways[k-1]
	}
	return most, func(size int) float64 { return min(1, math.Ldexp(ways[(most-size)/2], 1-len(s.leads))) }
}

// margin returns the largest difference that swaps give with a chance of alpha. It is
// measured from the observed size, so that rounding cannot put the two in the wrong order.
func (s *swaps) margin(size, alpha float64) float64 {
	critical, tail := s.tails()
	for critical > 1 && tail(critical) < alpha {
		critical -= 2
	}
	if critical < s.observed {
		return size * float64(critical) / float64(s.observed)
	}
	return size + s.step*float64(critical-s.observed)
}

// least is the smallest difference that can pass at all: one entry on each of enough targets.
func (s *swaps) least(alpha float64) float64 { return s.entry * math.Ceil(math.Log2(2/alpha)) }
