package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/stats/inference"
	"assay/schema"
)

// tested returns the rates whose differences are tested: the lead, F1, and then the rest from the catalogue's end.
// One that some experiment's tables predate is left out.
func tested(ranked []*experiment) []metric.Metric {
	rates := slices.DeleteFunc(metric.Rates(metric.Tests), func(m metric.Metric) bool {
		return slices.ContainsFunc(ranked, func(e *experiment) bool { return math.IsNaN(m.Of(&e.overall.Scores)) })
	})
	slices.Reverse(rates)
	return leadOf(ranked).Before(metric.F1.Before(rates))
}

// noun is a metric's title inside a sentence. One like F1 keeps its capital.
func noun(m metric.Metric) string {
	if unicode.IsDigit(rune(m.Title[1])) {
		return m.Title
	}
	return strings.ToLower(m.Title[:1]) + m.Title[1:]
}

// pairwise tests every pair of the ranked experiments. A pair's metrics are adjacent rows.
func pairwise(ranked []*experiment) []schema.PairTest {
	metrics := tested(ranked)
	rows := make([]schema.PairTest, len(ranked)*(len(ranked)-1)/2*len(metrics))
	for i, m := range metrics {
		for p, row := range testFamily(ranked, m) {
			rows[p*len(metrics)+i] = row
		}
	}
	return rows
}

// side is an experiment with its runs' values of one metric.
type side struct {
	*experiment
	inference.Sample
}

// metricPair is two experiments on one metric.
type metricPair struct {
	schema.PairTest
	a, b     side
	untested error
}

// testFamily tests one metric on every pair, and corrects for the number of tests.
func testFamily(ranked []*experiment, m metric.Metric) []schema.PairTest {
	sides := make([]side, len(ranked))
	for i, e := range ranked {
		values := make([]float64, len(e.runs))
		for r := range e.runs {
			values[r] = m.Of(&e.runs[r])
		}
		sides[i] = side{e, inference.Describe(values)}
	}

	var pairs []*metricPair
	var pValues []float64
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			c := newMetricPair(a, b, m)
			pairs = append(pairs, c)
			if c.untested == nil {
				pValues = append(pValues, *c.PValue)
			}
		}
	}

	corrected, planner := inference.Holm(pValues), inference.NewPlanner(len(pValues))
	rows := make([]schema.PairTest, len(pairs))
	for i, c := range pairs {
		if c.untested == nil {
			c.PHolm, corrected = &corrected[0], corrected[1:]
		}
		c.conclude(m, len(pValues), planner)
		rows[i] = c.PairTest
	}
	return rows
}

func newMetricPair(a, b side, m metric.Metric) *metricPair {
	c := &metricPair{PairTest: schema.PairTest{ExperimentA: a.label, ExperimentB: b.label, Metric: m.Column}, a: a, b: b}
	if !sameScore(a.Mean, b.Mean) {
		c.Difference = a.Mean - b.Mean
	}
	test, err := inference.Welch(a.Sample, b.Sample)
	if c.untested = err; err == nil {
		c.PValue, c.CohensD, c.CILow, c.CIHigh = &test.P, &test.CohensD, &test.Low, &test.High
	}
	return c
}

// conclude decides what the runs support, and words it.
func (c *metricPair) conclude(m metric.Metric, family int, planner *inference.Planner) {
	ahead, behind := c.a.label, c.b.label
	if c.Difference < 0 {
		ahead, behind = behind, ahead
	}
	points := markup.Fixed(2)(100 * math.Abs(c.Difference))
	observed := fmt.Sprintf("%s is %s points ahead of %s in mean %s", ahead, points, behind, noun(m))
	if c.Difference == 0 {
		observed = fmt.Sprintf("%s and %s have the same mean %s", ahead, behind, noun(m))
	}

	switch obstacle := c.obstacle(); {
	case obstacle != "":
		c.Support, c.Sentence = schema.Incomparable, observed+", but the scores do not compare: "+obstacle+"."
	case c.untested != nil:
		c.Support, c.Sentence = schema.Untestable, observed+". No test is possible: "+c.whyUntested(m)+"."
	case *c.PHolm < inference.Alpha:
		c.Support = schema.Supported
		c.Sentence = fmt.Sprintf("The runs support that %s has higher %s than %s, by %s points (%s).", ahead, noun(m), behind, points, c.evidence(family))
	case c.Difference == 0:
		c.Support, c.Sentence = schema.Unsettled, observed+"."
	default:
		needed := "over " + markup.Count(inference.MaxRuns)
		if runs, ok := planner.Runs(*c.CohensD); ok {
			c.RunsNeeded = new(int64(max(runs, min(c.a.N, c.b.N)+1)))
			needed = "about " + markup.Count(float64(*c.RunsNeeded))
		}
		c.Support = schema.Unsettled
		c.Sentence = fmt.Sprintf("%s, which could be chance (%s). Settling it would take %s runs of each.", observed, c.evidence(family), needed)
	}
	if c.Support == schema.Supported && c.a.overall.MissingTargets+c.b.overall.MissingTargets > 0 {
		c.Sentence += " Targets without results count as all missed here."
	}
}

// obstacle says why a difference in score need not be one between the tools, or is "".
func (c *metricPair) obstacle() string {
	a, b := c.a.overall.Basis, c.b.overall.Basis
	switch {
	case a.TruthDigest != b.TruthDigest:
		return "they rest on different ground truth"
	case a.Judge != b.Judge:
		return "they come from different judges"
	case a.Scoring != b.Scoring:
		return "they follow different scoring rules"
	case a.Undecided > 0 && b.Undecided > 0:
		return "the judging of both is incomplete"
	case a.Undecided > 0:
		return "the judging of " + c.a.label + " is incomplete"
	case b.Undecided > 0:
		return "the judging of " + c.b.label + " is incomplete"
	}
	return ""
}

func (c *metricPair) whyUntested(m metric.Metric) string {
	switch {
	case errors.Is(c.untested, inference.ErrNoVariance):
		return "neither has any variance in " + noun(m) + " from run to run"
	case c.a.N > 1:
		return c.b.label + " has only one run"
	case c.b.N > 1:
		return c.a.label + " has only one run"
	}
	return "each has only one run"
}

func (c *metricPair) evidence(family int) string {
	if family == 1 {
		return "p " + markup.PValue(*c.PValue)
	}
	return fmt.Sprintf("p %s, or %s corrected for %s", markup.PValue(*c.PValue), markup.PValue(*c.PHolm), markup.Plural(family, "pair"))
}
