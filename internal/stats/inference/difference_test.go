package inference

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// recall makes a rate from the entries that each run found of each target's 100.
func recall(runs ...[]float64) Rate {
	counts := make([][]Count, len(runs))
	for r, found := range runs {
		for _, n := range found {
			counts[r] = append(counts[r], Count{Part: n, Whole: 100})
		}
	}
	return NewRate(counts)
}

func TestALeadOnEveryTargetIsSettledHoweverUneven(t *testing.T) {
	for _, targets := range []int{MinTargets, 16, 100} {
		ahead := slices.Repeat([]float64{2}, targets)
		ahead[0] = 100
		d, err := Compare(recall(ahead), recall(slices.Repeat([]float64{1}, targets)))
		if low, _ := d.Interval(Alpha); err != nil || d.Method != PairedByTarget || d.P != math.Ldexp(2, -targets) || low <= 0 {
			t.Errorf("%d targets: %+v, from %v; %v", targets, d, low, err)
		}
	}
}

func TestSwapsAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		var a, b []float64
		for range 12 {
			a, b = append(a, 10+50*random.Float64()), append(b, 50*random.Float64())
		}
		d, _ := Compare(recall(a), recall(b))
		want := 0.0
		for swapped := range 1 << len(a) {
			gap := 0.0
			for i := range a {
				gap += (a[i] - b[i]) * float64(1-2*(swapped>>i&1)) / 1200
			}
			if math.Abs(gap) >= math.Abs(d.Estimate)-Noise {
				want += math.Ldexp(1, -len(a))
			}
		}
		if math.Abs(d.P-want) > 0.1*want+0.001 {
			t.Errorf("p %v, want %v", d.P, want)
		}
	}
}

func TestCompareChoosesItsTest(t *testing.T) {
	type runs = [][]float64
	six := []float64{1, 2, 3, 4, 5, 6}
	for name, c := range map[string]struct {
		a, b   runs
		method Method
		err    error
	}{
		"independent targets":  {runs{{5, 9}, {8, 7}, {6, 5}}, runs{{1, 2}, {3, 1}, {2, 4}}, WelchByTarget, nil},
		"shared luck":          {runs{{1, 1, 1}, {5, 5, 5}, {9, 9, 9}}, runs{{2, 2, 2}, {4, 4, 4}}, WelchByRun, nil},
		"one target":           {runs{{1}, {5}, {9}}, runs{{2}, {3}}, WelchByRun, nil},
		"equal totals":         {runs{{1, 2}, {2, 1}}, runs{{5, 6}, {6, 5}}, WelchByTarget, nil},
		"steady, many targets": {runs{six, six}, runs{six, six}, PairedByTarget, nil},
		"steady, few targets":  {runs{{1, 2}, {1, 2}}, runs{{5, 6}, {5, 6}}, "", ErrNoVariance},
		"one run, few targets": {runs{six[1:]}, runs{six[:5]}, "", ErrOneRun},
	} {
		a, b := recall(c.a...), recall(c.b...)
		d, err := Compare(a, b)
		if d.Method != c.method || !errors.Is(err, c.err) || err == nil && !(d.Detectable(Alpha) > 0) {
			t.Errorf("%s: %+v, %v", name, d, err)
		}
		if welch, _ := Welch(a.Sample, b.Sample); d.Method == WelchByRun && math.Abs(welch.P-d.P) > 1e-9 {
			t.Errorf("%s: p %v, and Welch's is %v", name, d.P, welch.P)
		}
	}
}

func TestHolmLevelsAgreeWithItsClaims(t *testing.T) {
	p := []float64{0.001, 0.014, 0.013, 0.02, 0.001, 0.04}
	adjusted := Holm(p)
	for i, level := range HolmLevels(p, adjusted) {
		if (p[i] < level) != (adjusted[i] < Alpha) {
			t.Errorf("p %v is %v adjusted, at the level %v", p[i], adjusted[i], level)
		}
	}
}
