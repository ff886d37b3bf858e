package offline

import (
	"flag"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var refit = flag.Bool("fit", false, "fit the model again, and measure it on targets that were held out")

// TestFit repeats the choice of the model, and prints the figures of docs/reference/judges.md.
func TestFit(t *testing.T) {
	if !*refit {
		t.Skip("needs -fit")
	}
	suites := readSuites(t)
	if got := fit(t, suites); got != fitted {
		t.Errorf("the data gives %+v: put that in fitted, and raise Version", got)
	}
	var without [folds]model
	for fold := range without {
		var rest []suite
		for _, s := range suites {
			rest = append(rest, s.without(fold))
		}
		without[fold] = fit(t, rest)
		t.Logf("without fold %d: %+v", fold, without[fold])
	}
	for _, s := range suites {
		t.Logf("%s, held out: %v", s.name, s.accuracy(s.picks(without)))
	}
	t.Logf("held out, EthiBench's experiments rank %v", ranking(suites[0].toolF1(suites[0].picks(without))))
}

func (s suite) without(fold int) suite {
	all := s
	s.truth, s.samples = truths{}, nil
	for _, sample := range all.samples {
		if sample.fold != fold {
			s.truth[sample.subset], s.samples = all.truth[sample.subset], append(s.samples, sample)
		}
	}
	return s
}

// fit finds the weights by logistic regression. It then shifts the scores of two kinds of pair and of all, and the margin, to the most merit.
func fit(t *testing.T, suites []suite) model {
	var m model
	for range 10 {
		newtonStep(t, &m, suites)
	}
	m.bias = math.Round(10*m.bias) / 10
	for i, weight := range m.weights {
		m.weights[i] = math.Round(10*weight) / 10
	}
	m.threshold, m.margin = -1, 2
	most := merit(m, suites)
	for _, knob := range []*float64{&m.weights[placed], &m.weights[noClass], &m.bias, &m.margin} {
		start, best := *knob, *knob
		for _, shift := range []float64{-0.2, 0.2, -0.4, 0.4, -0.6, 0.6, -0.8, 0.8} {
			*knob = math.Round(10*(start+shift)) / 10
			if got := merit(m, suites); got > most {
				best, most = *knob, got
			}
		}
		*knob = best
	}
	return m
}

// merit adds up agreement and pair F1, less the error in a tool's F1.
func merit(m model, suites []suite) (sum float64) {
	for _, s := range suites {
		a := s.accuracy(s.picks(everywhere(m)))
		sum += s.weight * float64(len(s.samples)) * (a.agreement + a.pairF1 - a.meanError)
	}
	return sum
}

// newtonStep improves the log-likelihood, less half the sum of the squared weights.
func newtonStep(t *testing.T, m *model, suites []suite) {
	const n = signalCount + 1 // the bias comes last
	var gradient [n]float64
	var hessian [n * n]float64
	for i, weight := range m.weights {
		gradient[i], hessian[i*n+i] = -weight, 1
	}
	for _, s := range suites {
		for _, sample := range s.samples {
			for _, c := range sample.compared {
				if c.ruledOut {
					continue
				}
				p, matched := 1/(1+math.Exp(-m.score(&c))), 0.0
				if slices.Contains(sample.chosen, c.entry) {
					matched = 1
				}
				x := [n]float64{signalCount: 1}
				copy(x[:], c.signals[:])
				for i := range n {
					if x[i] == 0 {
						continue
					}
					gradient[i] += s.weight * (matched - p) * x[i]
					for j := range n {
						hessian[i*n+j] += s.weight * p * (1 - p) * x[i] * x[j]
					}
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
