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

// noun is a metric's title inside a sentence. One like F1 keeps its capital.
func noun(m metric.Metric) string {
	if unicode.IsDigit(rune(m.Title[1])) {
		return m.Title
	}
	return strings.ToLower(m.Title[:1]) + m.Title[1:]
}

// sentence words a test that is concluded.
func (c *metricPair) sentence(m metric.Metric, family int) string {
	ahead, behind := c.a, c.b
	if c.Difference < 0 {
		ahead, behind = behind, ahead
	}
	points := markup.Fixed(2)(100 * math.Abs(c.Difference))
	observed := fmt.Sprintf("%s is %s points ahead of %s in mean %s", ahead, points, behind, noun(m))
	if c.Difference == 0 {
		observed = fmt.Sprintf("%s and %s have the same mean %s", ahead, behind, noun(m))
	}

	switch {
	case c.Support == schema.Incomparable:
		return observed + ", but the scores do not compare: " + c.obstacle + "."
	case c.Support == schema.Untestable:
		return observed + ". No test is possible: " + c.whyUntested(m) + "."
	case c.Support == schema.Supported:
		text := fmt.Sprintf("The %s support that %s has higher %s than %s, by %s points (%s).", c.witnesses(), ahead, noun(m), behind, points, c.evidence(family))
		if slices.ContainsFunc(c.members(), func(e *experiment) bool {
			return e.overall.MissingTargets+e.overall.Failed() > 0 && !e.overall.Scoring.SkipsFailed()
		}) {
			text += " Targets without results count as all missed here."
		}
		return text
	case c.Difference == 0:
		return observed + "."
	}
	text := fmt.Sprintf("%s, which could be chance (%s).", observed, c.evidence(family))
	switch {
	case c.RunsNeeded != nil:
		text += fmt.Sprintf(" Settling it would take about %s runs of each.", markup.Count(float64(*c.RunsNeeded)))
	case c.CohensD != nil:
		text += fmt.Sprintf(" Settling it would take over %s runs of each.", markup.Count(inference.MaxRuns))
	}
	return text
}

func (c *metricPair) witnesses() string {
	if c.tested.Method == inference.PairedByTarget {
		return "targets"
	}
	return "runs"
}

func (c *metricPair) whyUntested(m metric.Metric) string {
	a, b, two := c.two()
	unpaired := fmt.Sprintf(", and pairing takes %d targets", inference.MinTargets)
	if two && a.targets() >= inference.MinTargets {
		unpaired = ", and one of them reported nothing"
	}
	switch {
	case errors.Is(c.untested, inference.ErrNoSetting):
		return c.unshared
	case !two:
		return "the difference is the same in every setting and run"
	case errors.Is(c.untested, inference.ErrNoVariance):
		return "neither has any variance in " + noun(m) + " from run to run" + unpaired
	case len(a.runs) > 1:
		return c.b + " has only one run"
	case len(b.runs) > 1:
		return c.a + " has only one run"
	}
	return "each has only one run"
}

func (c *metricPair) evidence(family int) string {
	text := "p " + markup.PValue(*c.TestP)
	if c.tested.Method == inference.PairedByFactors {
		text = "over " + markup.Plural(len(c.settings), "setting") + "; " + text
	}
	if family == 1 {
		return text
	}
	return fmt.Sprintf("%s, or %s corrected for %s", text, markup.PValue(*c.TestPHolm), markup.Plural(family, "pair"))
}
