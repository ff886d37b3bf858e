package compare

import (
	"math"
	"slices"

	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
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

// pairwise tests each pair. A pair's metrics are adjacent rows.
func pairwise(ranked []*experiment, pairs []pair) []schema.PairTest {
	metrics := tested(ranked)
	rows := make([]schema.PairTest, len(pairs)*len(metrics))
	for i, m := range metrics {
		for p, c := range testFamily(ranked, pairs, m) {
			rows[p*len(metrics)+i] = c.PairTest
		}
	}
	return rows
}

// metricPair is a pair on one metric.
type metricPair struct {
	schema.PairTest
	pair
	obstacle string
	tested   inference.Difference
	untested error
}

// measured is an experiment on one metric.
type measured struct {
	scores inference.Sample // of its runs, as they are published
	rate   inference.Rate
}

// testFamily tests one metric on every pair, and corrects for the number of tests.
func testFamily(ranked []*experiment, pairs []pair, m metric.Metric) []*metricPair {
	measures := map[*experiment]measured{}
	for _, e := range ranked {
		values := make([]float64, len(e.runs))
		for r := range e.runs {
			values[r] = m.Of(&e.runs[r])
		}
		measures[e] = measured{inference.Describe(values), score.RateOf(m.Column, e.metrics)}
	}

	var family []*metricPair
	var welchP, testP []float64
	for _, p := range pairs {
		c := newMetricPair(p, m, measures)
		family = append(family, c)
		if c.PValue != nil {
			welchP = append(welchP, *c.PValue)
		}
		if c.TestP != nil {
			testP = append(testP, *c.TestP)
		}
	}

	welchHolm, testHolm, planner := inference.Holm(welchP), inference.Holm(testP), inference.NewPlanner(len(welchP))
	levels := inference.HolmLevels(testP, testHolm)
	for _, c := range family {
		if c.PValue != nil {
			c.PHolm, welchHolm = &welchHolm[0], welchHolm[1:]
		}
		if c.TestP != nil {
			low, high := c.tested.Interval(levels[0])
			c.TestPHolm, c.TestLow, c.TestHigh = &testHolm[0], &low, &high
			testHolm, levels = testHolm[1:], levels[1:]
		}
		c.conclude(planner)
		c.Sentence = c.sentence(m, len(testP))
	}
	return family
}

func newMetricPair(p pair, m metric.Metric, measures map[*experiment]measured) *metricPair {
	c := &metricPair{PairTest: schema.PairTest{ExperimentA: p.a, ExperimentB: p.b, Metric: m.Column}, pair: p, obstacle: obstacle(p.members())}
	ratesOf := func(experiments []*experiment) (rates []inference.Rate) {
		for _, e := range experiments {
			rates = append(rates, measures[e].rate)
		}
		return rates
	}
	var settings []inference.Setting
	for _, s := range p.settings {
		settings = append(settings, inference.Setting{A: ratesOf(s.a), B: ratesOf(s.b)})
	}
	if c.tested, c.untested = inference.CompareAcross(settings); c.untested == nil && c.obstacle == "" {
		c.Test, c.TestP = string(c.tested.Method), new(c.tested.P)
	}

	difference := c.tested.Estimate
	if a, b, ok := p.two(); ok {
		difference = measures[a].scores.Mean - measures[b].scores.Mean
		if test, err := inference.Welch(measures[a].scores, measures[b].scores); err == nil {
			c.PValue, c.CohensD, c.CILow, c.CIHigh = &test.P, &test.CohensD, &test.Low, &test.High
		}
	} else if settings == nil {
		difference = meanOf(p.groups[0].members, m) - meanOf(p.groups[1].members, m)
	}
	if !sameScore(difference, 0) {
		c.Difference = difference
	}
	return c
}

// conclude decides what the runs support.
func (c *metricPair) conclude(planner *inference.Planner) {
	switch {
	case c.obstacle != "":
		c.Support = schema.Incomparable
	case c.untested != nil:
		c.Support = schema.Untestable
	case *c.TestPHolm < inference.Alpha:
		c.Support = schema.Supported
	default:
		c.Support = schema.Unsettled
		if a, b, _ := c.two(); c.CohensD != nil && c.Difference != 0 {
			if runs, ok := planner.Runs(*c.CohensD); ok {
				c.RunsNeeded = new(int64(max(runs, min(len(a.runs), len(b.runs))+1)))
			}
		}
	}
}

// obstacle says why a difference in score need not be one between the tools, or is "".
func obstacle(experiments []*experiment) string {
	var incomplete []string
	for _, e := range experiments {
		if aspects := score.Differences(experiments[0].overall.Basis, e.overall.Basis); aspects != nil {
			return aspects[0].Reason
		}
		if e.overall.Undecided > 0 {
			incomplete = append(incomplete, e.label)
		}
	}
	if incomplete == nil {
		return ""
	}
	return "the judging of " + markup.List(incomplete) + " is incomplete"
}
