package inference

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Method names a test of a difference.
type Method string

// The tests. The first two speak of more runs on the same targets, and the others of more targets or settings like these.
const (
	WelchByTarget   Method = "welch_by_target"   // Welch's, with the variance summed over targets
	WelchByRun      Method = "welch"             // on the runs' rates, since a run's targets share its luck
	PairedByTarget  Method = "paired_by_target"  // a permutation test that swaps whole targets
	PairedByFactors Method = "paired_by_factors" // a t-test on settings that both sides were run in
)

// Difference is one rate less another, tested.
type Difference struct {
	Estimate float64
	Method   Method
	P        float64 // two-sided

	stdErr, freedom float64
	swaps           *swaps // for PairedByTarget
}

// Compare tests a less b by the best test that applies. Both have the same targets, in the same order.
// The error is ErrOneRun or ErrNoVariance, where the targets are also too few to pair.
func Compare(a, b Rate) (Difference, error) {
	estimate, whyNot := a.Mean-b.Mean, ErrOneRun
	if a.N > 1 && b.N > 1 {
		d, err := nested(estimate, a.byTarget.plus(b.byTarget), a.byRun.plus(b.byRun))
		if err == nil {
			return d, nil
		}
		whyNot = err
	}
	d, ok := pairByTarget(estimate, a.targets, b.targets)
	if !ok {
		return Difference{Estimate: estimate}, whyNot
	}
	// Targets cannot show the luck of a single run. If the other side has several, it must not explain the gap either.
	if a.N < b.N {
		a = b
	}
	scale := float64(1 + a.N)
	if byRuns, err := nested(estimate, a.byTarget.times(scale), a.byRun.times(scale)); err == nil && byRuns.P >= d.P {
		return byRuns, nil
	}
	return d, nil
}

// nested is a t-test with two estimates of the variance. The fine one has many degrees of freedom, and is right only if
// its terms are independent. The coarse one is always right, and has few. A few runs seldom prove that luck is shared,
// so the fine one is trusted by degrees; TestFalseAlarmsAndPower holds the two limits to their purpose.
func nested(estimate float64, fine, coarse variance) (Difference, error) {
	const (
		mostExcess = 2 // of the coarse variance over the fine one, beyond which only the coarse one counts
		mostGain   = 3 // in degrees of freedom, over the coarse one's
	)
	switch {
	case fine.isZero() && coarse.isZero():
		return Difference{Estimate: estimate}, ErrNoVariance
	case coarse.isZero():
		return tTest(WelchByTarget, estimate, fine.value, fine.freedom()), nil
	case coarse.value > mostExcess*fine.value:
		return tTest(WelchByRun, estimate, coarse.value, coarse.freedom()), nil
	case fine.freedom() <= coarse.freedom()+1e-9 && math.Abs(fine.value/coarse.value-1) < 1e-9: // one term is all
		return tTest(WelchByRun, estimate, coarse.value, coarse.freedom()), nil
	}
	value := max(fine.value, coarse.value)
	trust := fine.value / value
	freedom := 1 / (trust/fine.unbiasedFreedom() + (1-trust)/coarse.freedom())
	return tTest(WelchByTarget, estimate, value, min(freedom, mostGain*coarse.freedom())), nil
}

func tTest(method Method, estimate, variance, freedom float64) Difference {
	stdErr := math.Sqrt(variance)
	return Difference{
		Estimate: estimate, Method: method, stdErr: stdErr, freedom: freedom,
		P: min(1, 2*student(freedom).Survival(math.Abs(estimate)/stdErr)),
	}
}

// Interval returns the difference's interval at confidence 1 - alpha. It excludes 0 just when P is under alpha.
func (d Difference) Interval(alpha float64) (low, high float64) {
	margin := d.margin(alpha)
	return max(-1, d.Estimate-margin), min(1, d.Estimate+margin)
}

func (d Difference) margin(alpha float64) float64 {
	if d.swaps != nil {
		return d.swaps.margin(math.Abs(d.Estimate), alpha)
	}
	return student(d.freedom).Quantile(1-alpha/2) * d.stdErr
}

// Detectable returns the smallest true difference that gives a P under alpha with a chance of Power.
// One who asks only about a fall halves P, and doubles alpha here.
func (d Difference) Detectable(alpha float64) float64 {
	if d.swaps != nil {
		return min(1, max(d.margin(alpha)+distuv.UnitNormal.Quantile(Power)*d.stdErr, d.swaps.least(alpha)))
	}
	return min(1, d.margin(alpha)+student(d.freedom).Quantile(Power)*d.stdErr)
}
