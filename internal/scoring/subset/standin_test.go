package subset

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

var methods = []Method{Pearson, Spearman}

// suite makes targets on which better experiments tend to find more. Few entries make many ties.
func suite(seed uint64, targets, experiments, entries int) (all []Target, cost float64) {
	random := rand.New(rand.NewPCG(seed, 1))
	skill := make([]float64, experiments)
	for e := range skill {
		skill[e] = 0.2 + 0.5*random.Float64()
	}
	for range targets {
		t := Target{Cost: 1 + 9*random.Float64()}
		for e := range experiments {
			hits := math.Round(float64(entries) * min(1, skill[e]*2*random.Float64()))
			t.Hits = append(t.Hits, hits)
			t.Errors = append(t.Errors, float64(entries)-hits+float64(random.IntN(entries)))
		}
		all, cost = append(all, t), cost+t.Cost
	}
	return all, cost
}

func meanRanks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, v := range values {
		for _, w := range values {
			if w < v {
				ranks[i]++
			} else if w == v {
				ranks[i] += 0.5
			}
		}
	}
	return ranks
}

// bruteForce is the search as its definition reads, with one experiment left out, or none.
func bruteForce(targets []Target, budget float64, method Method, out int) (best []int, bestR float64) {
	scores := func(chosen []int) []float64 {
		f1 := pooledF1(targets, chosen)
		if out != none {
			f1 = slices.Delete(f1, out, out+1)
		}
		if method == Spearman {
			return meanRanks(f1)
		}
		return f1
	}
	full := scores(indexes(len(targets)))
	bestCost := 0.0
	for mask := 1; mask < 1<<len(targets); mask++ {
		var chosen []int
		cost := 0.0
		for t := range targets {
			if mask>>t&1 == 1 {
				chosen, cost = append(chosen, t), cost+targets[t].Cost
			}
		}
		x := scores(chosen)
		if cost > budget || slices.Min(x) == slices.Max(x) || slices.Min(full) == slices.Max(full) {
			continue
		}
		r := stat.Correlation(x, full, nil)
		smaller := len(chosen) < len(best) || len(chosen) == len(best) && cost < bestCost
		if best == nil || r > bestR+tie || r > bestR-tie && smaller {
			best, bestR, bestCost = chosen, r, cost
		}
	}
	return best, bestR
}

func TestChooseAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		experiments := []int{4, 6, 9, 30}[seed%4]
		targets, cost := suite(seed, 7, experiments, []int{2, 5, 40}[seed%3])
		for _, method := range methods {
			got, err := Choose(targets, cost/2, method)
			if err != nil {
				t.Fatalf("seed %d, %s: %v", seed, method, err)
			}
			want, r := bruteForce(targets, cost/2, method, none)
			if !got.Exact || !slices.Equal(got.Targets, want) || math.Abs(got.Correlation-r) > 1e-9 {
				t.Errorf("seed %d, %s: chose %v at %v, want %v at %v", seed, method, got.Targets, got.Correlation, want, r)
			}
			var heldOut []float64
			for out := range experiments {
				fold, _ := bruteForce(targets, cost/2, method, out)
				heldOut = append(heldOut, pooledF1(targets, fold)[out])
			}
			if !slices.Equal(got.HeldOutF1, heldOut) {
				t.Errorf("seed %d, %s: held-out scores %v, want %v", seed, method, got.HeldOutF1, heldOut)
			}
		}
	}
}

func TestClimbingComesCloseToTheExactAnswer(t *testing.T) {
	for seed := range uint64(10) {
		targets, cost := suite(seed, 14, 12, 30)
		for _, method := range methods {
			exact, _ := Choose(targets, cost*0.4, method)
			climbed, err := choose(targets, cost*0.4, method, 0)
			if err != nil || climbed.Exact || climbed.Cost > cost*0.4 || climbed.HeldOut == nil {
				t.Fatalf("seed %d, %s: %+v, %v", seed, method, climbed, err)
			}
			if gap := exact.Correlation - climbed.Correlation; gap < -1e-9 || gap > 0.03 {
				t.Errorf("seed %d, %s: climbed to %v of %v", seed, method, climbed.Correlation, exact.Correlation)
			}
		}
	}
}

func TestExactnessDependsOnWhatTheBudgetAffords(t *testing.T) {
	targets, cost := suite(1, 40, 5, 30)
	for ratio, exact := range map[float64]bool{0.05: true, 0.5: false} {
		if got, err := Choose(targets, cost*ratio, Pearson); err != nil || got.Exact != exact {
			t.Errorf("ratio %v: exact is %v, error %v", ratio, got.Exact, err)
		}
	}
}

func TestThreeExperimentsAreTooFewToLeaveOneOut(t *testing.T) {
	targets, cost := suite(1, 5, 3, 30)
	if got, err := Choose(targets, cost/2, Pearson); err != nil || got.HeldOut != nil {
		t.Errorf("held out %v, error %v", got.HeldOut, err)
	}
}

func TestChooseSaysWhyItCannot(t *testing.T) {
	flat := Target{Cost: 1, Hits: []float64{1, 1, 1}, Errors: []float64{2, 2, 2}}
	varied := Target{Cost: 5, Hits: []float64{1, 2, 3}, Errors: []float64{2, 1, 0}}
	for _, c := range []struct {
		targets []Target
		budget  float64
		want    error
	}{
		{[]Target{{Cost: 1, Hits: []float64{1, 2}, Errors: []float64{1, 0}}}, 1, ErrFewExperiments},
		{[]Target{flat, flat}, 1, ErrFlatSuite},
		{[]Target{flat, varied}, 0.5, ErrOverBudget},
		{[]Target{flat, varied}, 2, ErrFlatSubsets},
	} {
		if _, err := Choose(c.targets, c.budget, Pearson); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func BenchmarkChoose(b *testing.B) {
	for _, size := range []struct{ targets, experiments int }{{20, 9}, {20, 200}, {100, 9}} {
		targets, cost := suite(1, size.targets, size.experiments, 30)
		for _, method := range methods {
			b.Run(fmt.Sprintf("%s/targets=%d/experiments=%d", method, size.targets, size.experiments), func(b *testing.B) {
				for b.Loop() {
					if _, err := Choose(targets, cost*0.7, method); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
