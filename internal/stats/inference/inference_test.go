package inference

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWelchAgreesWithTheClosedFormForTwoDegreesOfFreedom(t *testing.T) {
	// With one side constant, three runs leave two degrees of freedom, where p = 1 - t/sqrt(t²+2).
	got, err := Welch(Describe([]float64{0.5, 0.6, 0.7}), Describe([]float64{0.4, 0.4, 0.4}))
	stdErr := 0.1 / math.Sqrt(3)
	score, critical := 0.2/stdErr, 0.95*math.Sqrt(2/(1-0.95*0.95))
	want := []float64{1 - score/math.Sqrt(score*score+2), 2 * math.Sqrt2, 0.2 - critical*stdErr, 0.2 + critical*stdErr}
	if err != nil || !floats.EqualApprox([]float64{got.P, got.CohensD, got.Low, got.High}, want, 1e-9) {
		t.Errorf("got %+v, %v; want %v", got, err, want)
	}
}

func TestWelchRefusesWhatItCannotTest(t *testing.T) {
	for _, c := range []struct {
		a, b []float64
		want error
	}{
		{[]float64{0.9}, []float64{0.1, 0.2}, ErrOneRun},
		{nil, []float64{0.1, 0.2}, ErrOneRun},
		{[]float64{0.7, 0.7, 0.7}, []float64{0, 0, 0}, ErrNoVariance},
		{[]float64{0.3, math.Nextafter(0.3, 1)}, []float64{0.1, 0.1}, ErrNoVariance},
	} {
		if _, err := Welch(Describe(c.a), Describe(c.b)); !errors.Is(err, c.want) {
			t.Errorf("%v against %v: got %v, want %v", c.a, c.b, err, c.want)
		}
	}
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.04, 0.01, 0.6, 0.03, 0.01, 0.7})
	if want := []float64{0.12, 0.06, 1, 0.12, 0.06, 1}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func draw(random *rand.Rand, runs int, mean float64) Sample {
	values := make([]float64, runs)
	for i := range values {
		values[i] = mean + random.NormFloat64()
	}
	return Describe(values)
}

func TestEqualToolsAreRarelyToldApart(t *testing.T) {
	const trials, tools = 600, 5
	random := rand.New(rand.NewPCG(1, 2))
	wrong := 0.0
	for range trials {
		var samples []Sample
		var p []float64
		for range tools {
			next := draw(random, 3, 0)
			for _, earlier := range samples {
				test, _ := Welch(earlier, next)
				p = append(p, test.P)
			}
			samples = append(samples, next)
		}
		if slices.Min(Holm(p)) < Alpha {
			wrong++
		}
	}
	if wrong/trials > Alpha {
		t.Errorf("a false claim in %v of %d comparisons", wrong, trials)
	}
}

func TestPlannerAgreesWithCohensTable(t *testing.T) {
	planner := NewPlanner(1)
	for d, want := range map[float64]int{0.2: 394, 0.5: 64, -0.8: 26, 1: 17} {
		if got, ok := planner.Runs(d); !ok || got != want {
			t.Errorf("d %v: %d runs, want %d", d, got, want)
		}
	}
	if runs, ok := planner.Runs(0); ok {
		t.Errorf("%d runs settle no difference", runs)
	}
}

func TestPlannedRunsSettleADifferenceAboutAsOftenAsPromised(t *testing.T) {
	const trials, family = 1000, 15
	random := rand.New(rand.NewPCG(3, 4))
	for _, d := range []float64{1, 2, 3.5} {
		runs, _ := NewPlanner(family).Runs(d)
		settled := 0.0
		for range trials {
			if test, _ := Welch(draw(random, runs, d), draw(random, runs, 0)); test.P < Alpha/family {
				settled++
			}
		}
		if rate := settled / trials; rate < Power-0.07 || rate > Power+0.15 {
			t.Errorf("d %v: %d runs settle it %v of the time", d, runs, rate)
		}
	}
}
