package offline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"assay/internal/scoring/assign"
	"assay/internal/testkit/refdata"
)

// A sample is an example with its comparisons, so that many models can be tried on it.
type sample struct {
	example
	compared []comparison
	fold     int // the same for all of a target's
}

const folds = 3

// A suite is labelled findings with their truth.
type suite struct {
	name    string
	weight  float64 // in the fit
	truth   truths
	samples []sample
}

func newSuite(name string, weight float64, truth truths, examples []example) suite {
	s := suite{name: name, weight: weight, truth: truth}
	for i, target := range slices.Sorted(maps.Keys(truth)) {
		x := newIndex(truth[target])
		for _, e := range examples {
			if e.subset == target {
				finding := x.probe(e.question())
				e.chosen = s.withoutTraps(target, slices.Clone(e.chosen))
				s.samples = append(s.samples, sample{e, slices.Clone(x.compare(&finding)), i % folds})
			}
		}
	}
	return s
}

func (s suite) withoutTraps(target string, entries []int) []int {
	return slices.DeleteFunc(entries, func(e int) bool { return e >= 0 && !s.truth[target][e].IsVulnerable })
}

// readSuites returns the labelled sets, and two that are cut down from them to what terse tools and truths give.
func readSuites(t *testing.T) []suite {
	truth, examples := readRecorded(t)
	suites := []suite{
		newSuite("EthiBench, recorded model", 1, truth, examples),
		newSuite("EthiBench, people", 2, truth, readLabels(t, refdata.Path(t, "ethibench"), truth)),
	}
	for i := range examples {
		examples[i].finding.Description, examples[i].finding.Steps = "", ""
	}
	suites = append(suites, newSuite("EthiBench, titles alone", 0.3, truth, examples))

	dir := refdata.Path(t, "labelled/martian")
	truth = readTruth(t, dir)
	suites = append(suites, newSuite("Martian", 1, truth, readLabels(t, dir, truth)))

	dir = refdata.Path(t, "labelled/realvuln")
	truth = readTruth(t, dir)
	examples = readLabels(t, dir, truth)
	suites = append(suites, newSuite("RealVuln", 1, truth, examples))
	for _, entries := range truth {
		for i := range entries {
			entries[i].Name, _, _ = strings.Cut(entries[i].Name, " in ")
			entries[i].Description = ""
		}
	}
	return append(suites, newSuite("RealVuln, class and place alone", 0.5, truth, examples))
}

// picks returns the entries that each sample matches under the model of its fold.
func (s suite) picks(models [folds]model) [][]int {
	picks := make([][]int, len(s.samples))
	for i, sample := range s.samples {
		for _, c := range models[sample.fold].pick(sample.compared, 0) {
			picks[i] = append(picks[i], c.entry)
		}
		picks[i] = s.withoutTraps(sample.subset, picks[i])
	}
	return picks
}

func everywhere(m model) [folds]model { return [folds]model{m, m, m} }

func (s suite) labels() (labels [][]int) {
	for _, sample := range s.samples {
		labels = append(labels, slices.DeleteFunc(slices.Clone(sample.chosen), func(e int) bool { return e < 0 }))
	}
	return labels
}

// toolF1 returns each tool's overall F1 in points, as the mean over its runs.
func (s suite) toolF1(picks [][]int) map[string]float64 {
	type run struct{ tool, name string }
	byRun, runs := map[run]map[string][][]int{}, map[string]float64{}
	for i, sample := range s.samples {
		r := run{sample.experiment, sample.run}
		if byRun[r] == nil {
			byRun[r] = map[string][][]int{}
			runs[r.tool]++
		}
		byRun[r][sample.subset] = append(byRun[r][sample.subset], picks[i])
	}
	scores := map[string]float64{}
	for _, r := range slices.SortedFunc(maps.Keys(byRun), func(a, b run) int { return cmp.Compare(a.name, b.name) }) {
		tp, fp, real := 0, 0, 0
		for target, entries := range s.truth {
			g := assign.Graph{Edges: make([][]assign.Edge, len(entries)), Findings: len(byRun[r][target])}
			for f, picked := range byRun[r][target] {
				if len(picked) == 0 {
					fp++
				}
				for _, e := range picked {
					g.Edges[e] = append(g.Edges[e], assign.Edge{Finding: f})
				}
			}
			for e, f := range g.Best() {
				if f != assign.None {
					tp++
				}
				if entries[e].IsVulnerable {
					real++
				}
			}
		}
		scores[r.tool] += 200 * float64(tp) / float64(tp+fp+real) / runs[r.tool]
	}
	return scores
}

// accuracy is in percent and points.
type accuracy struct{ agreement, pairF1, meanError, worstError float64 }

func (a accuracy) String() string {
	return fmt.Sprintf("agreement %.1f%%, pair F1 %.1f, error in a tool's F1 %.1f (at worst %.1f)", a.agreement, a.pairF1, a.meanError, a.worstError)
}

func (s suite) accuracy(picks [][]int) (a accuracy) {
	agreed, both, either := 0, 0, 0
	for i, sample := range s.samples {
		shared := len(slices.DeleteFunc(slices.Clone(picks[i]), func(e int) bool { return !slices.Contains(sample.chosen, e) }))
		if shared > 0 || len(picks[i])+len(sample.chosen) == 0 {
			agreed++
		}
		both, either = both+shared, either+len(picks[i])+len(sample.chosen)
	}
	a.agreement, a.pairF1 = 100*float64(agreed)/float64(len(picks)), 200*float64(both)/float64(either)
	judged, labelled := s.toolF1(picks), s.toolF1(s.labels())
	for _, tool := range slices.Sorted(maps.Keys(labelled)) {
		gap := math.Abs(judged[tool] - labelled[tool])
		a.meanError, a.worstError = a.meanError+gap/float64(len(labelled)), max(a.worstError, gap)
	}
	return a
}

func ranking(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
}

func TestAccuracy(t *testing.T) {
	suites := readSuites(t)
	least := []accuracy{{agreement: 88, meanError: 1.5}, {agreement: 86, meanError: 100}, {agreement: 75, meanError: 7}, {agreement: 84, meanError: 4}, {agreement: 91, meanError: 2.5}, {agreement: 85, meanError: 8}}
	for i, s := range suites {
		got := s.accuracy(s.picks(everywhere(fitted)))
		t.Logf("%s: %v", s.name, got)
		if got.agreement < least[i].agreement || got.meanError > least[i].meanError {
			t.Errorf("%s: want an agreement of %v%% and an error of at most %v", s.name, least[i].agreement, least[i].meanError)
		}
	}
	recorded := suites[0]
	published := recorded.toolF1(recorded.labels())
	if got := fmt.Sprintf("%.2f", published["claude-code-sonnet"]); got != "58.22" {
		t.Errorf("the recorded verdicts give an F1 of %s, which is not the published one", got)
	}
	if got := ranking(recorded.toolF1(recorded.picks(everywhere(fitted)))); !slices.Equal(got, ranking(published)) {
		t.Errorf("ranks the experiments %v, want %v", got, ranking(published))
	}
}
