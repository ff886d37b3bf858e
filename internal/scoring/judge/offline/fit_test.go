package offline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"assay/internal/scoring/assign"
	"assay/internal/testkit/refdata"
)

// A sample is an example with its comparisons, so that many models can be tried on it.
type sample struct {
	example
	compared []comparison
}

func samplesOf(truth truths, examples []example) (samples []sample) {
	indexes := map[string]*index{}
	for subset, entries := range truth {
		indexes[subset] = newIndex(entries)
	}
	for _, e := range examples {
		x := indexes[e.subset]
		finding := x.finding(e.question())
		samples = append(samples, sample{e, slices.Clone(x.compare(&finding))})
	}
	return samples
}

// A picker chooses entries for a sample.
type picker func(s sample) []int

func (m model) picker(s sample) []int { return m.pick(s.compared) }

// fit finds the weights by logistic regression, then the threshold and margin with the best pair F1.
func fit(t *testing.T, samples []sample) model {
	var m model
	for range 12 {
		newtonStep(t, &m, samples)
	}
	m.bias = math.Round(10*m.bias) / 10
	for i, weight := range m.weights {
		m.weights[i] = math.Round(10*weight) / 10
	}
	best, bestF1 := m, 0.0
	for m.margin = 1.5; m.margin <= 3; m.margin += 0.5 {
		for m.threshold = -2; m.threshold <= 0.5; m.threshold += 0.25 {
			if f1 := pairF1(samples, m.picker); f1 > bestF1 {
				best, bestF1 = m, f1
			}
		}
	}
	return best
}

// newtonStep improves the log-likelihood, less half the sum of the squared weights.
func newtonStep(t *testing.T, m *model, samples []sample) {
	const n = signalCount + 1 // the bias comes last
	var gradient [n]float64
	var hessian [n * n]float64
	for i, weight := range m.weights {
		gradient[i], hessian[i*n+i] = -weight, 1
	}
	for _, s := range samples {
		for e, c := range s.compared {
			if c.unrelated {
				continue
			}
			c.samePlace = false // the rules are no part of the regression
			p, matched := 1/(1+math.Exp(-m.score(&c))), 0.0
			if slices.Contains(s.chosen, e) {
				matched = 1
			}
			x := [n]float64{signalCount: 1}
			copy(x[:], c.signals[:])
			for i := range n {
				gradient[i] += (matched - p) * x[i]
				for j := range n {
					hessian[i*n+j] += p * (1 - p) * x[i] * x[j]
				}
			}
		}
	}
	var step mat.VecDense
	if err := step.SolveVec(mat.NewDense(n, n, hessian[:]), mat.NewVecDense(n, gradient[:])); err != nil {
		t.Fatal(err)
	}
	m.bias += step.AtVec(signalCount)
	for i := range m.weights {
		m.weights[i] += step.AtVec(i)
	}
}

func shared(a, b []int) (n int) {
	for _, e := range a {
		if slices.Contains(b, e) {
			n++
		}
	}
	return n
}

func pairF1(samples []sample, pick picker) float64 {
	both, either := 0, 0
	for _, s := range samples {
		picked := pick(s)
		both += shared(picked, s.chosen)
		either += len(picked) + len(s.chosen)
	}
	return 2 * float64(both) / float64(either)
}

func agreed(samples []sample, pick picker) (n int) {
	for _, s := range samples {
		if picked := pick(s); len(picked)+len(s.chosen) == 0 || shared(picked, s.chosen) > 0 {
			n++
		}
	}
	return n
}

// experimentF1 returns each experiment's overall F1 in points, as the mean over its runs.
func experimentF1(truth truths, samples []sample, pick picker) map[string]float64 {
	runs := map[string]map[string][]sample{}
	for _, s := range samples {
		if runs[s.experiment] == nil {
			runs[s.experiment] = map[string][]sample{}
		}
		runs[s.experiment][s.run] = append(runs[s.experiment][s.run], s)
	}
	scores := map[string]float64{}
	for experiment, ofExperiment := range runs {
		for _, run := range ofExperiment {
			tp, fp, entries := 0, 0, 0
			for subset := range truth {
				g := assign.Graph{Edges: make([][]assign.Edge, len(truth[subset])), Findings: len(run)}
				for f, s := range run {
					if s.subset != subset {
						continue
					}
					if len(pick(s)) == 0 {
						fp++
					}
					for _, e := range pick(s) {
						g.Edges[e] = append(g.Edges[e], assign.Edge{Finding: f})
					}
				}
				tp += len(slices.DeleteFunc(g.Best(), func(f int) bool { return f == assign.None }))
				entries += len(truth[subset])
			}
			scores[experiment] += 200 * float64(tp) / float64(tp+fp+entries) / float64(len(ofExperiment))
		}
	}
	return scores
}

func ranking(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
}

// TestFit repeats the choice of the model. Run it with -v for the figures of docs/offline-judge.md.
func TestFit(t *testing.T) {
	truth, examples := readRecorded(t)
	recorded := samplesOf(truth, examples)
	labelled := samplesOf(truth, readLabels(t, refdata.Path(t, "ethibench"), truth))
	published := experimentF1(truth, recorded, func(s sample) []int { return s.chosen })
	if got := fmt.Sprintf("%.2f", published["claude-code-sonnet"]); got != "58.22" {
		t.Fatalf("the recorded verdicts give an F1 of %s, which is not the published one", got)
	}
	if got := fit(t, recorded); got != fitted {
		t.Errorf("the data gives %+v: put that in fitted, and raise Version", got)
	}

	without := map[string]model{}
	for _, subset := range slices.Sorted(maps.Keys(truth)) {
		without[subset] = fit(t, slices.DeleteFunc(slices.Clone(recorded), func(s sample) bool { return s.subset == subset }))
		own := slices.DeleteFunc(slices.Clone(recorded), func(s sample) bool { return s.subset != subset })
		t.Logf("%s: pair F1 %.3f held out, %.3f in sample; without it: %+v",
			subset, pairF1(own, without[subset].picker), pairF1(own, fitted.picker), without[subset])
	}
	check := func(t *testing.T, pick picker) {
		scores, meanError, worst := experimentF1(truth, recorded, pick), 0.0, 0.0
		for experiment, f1 := range scores {
			meanError += math.Abs(f1-published[experiment]) / float64(len(scores))
			worst = max(worst, math.Abs(f1-published[experiment]))
		}
		f1, people := pairF1(recorded, pick), agreed(labelled, pick)
		t.Logf("pair F1 %.3f; error in experiment F1: mean %.2f, worst %.2f; agrees with people on %d of %d",
			f1, meanError, worst, people, len(labelled))
		if f1 < 0.70 || meanError > 1.5 || float64(people) < 0.8*float64(len(labelled)) {
			t.Error("want a pair F1 of 0.70, a mean error of at most 1.5 and 80% agreement")
		}
		if !slices.Equal(ranking(scores), ranking(published)) {
			t.Errorf("ranks the experiments %v, want %v", ranking(scores), ranking(published))
		}
	}
	t.Run("held out", func(t *testing.T) { check(t, func(s sample) []int { return without[s.subset].picker(s) }) })
	t.Run("in sample", func(t *testing.T) { check(t, fitted.picker) })
}

// The fit saw long reports. Scanners give little more than a title.
func TestTitlesAlone(t *testing.T) {
	truth, examples := readRecorded(t)
	for i := range examples {
		examples[i].finding.Description, examples[i].finding.Steps = "", ""
	}
	f1 := pairF1(samplesOf(truth, examples), fitted.picker)
	t.Logf("pair F1 %.3f", f1)
	if f1 < 0.63 {
		t.Error("want at least 0.63")
	}
}
