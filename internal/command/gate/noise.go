package gate

import (
	"fmt"
	"math"
	"slices"

	"assay/internal/render/markup"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/score"
	"assay/internal/stats/inference"
	"assay/schema"
)

// fall is a rate that may have fallen.
type fall struct {
	name, scope, title string
	was, is, allowed   float64

	// With --allow-noise, one of these is set.
	test     *inference.Difference // of the results less the baseline
	steady   bool                  // neither side varies, so no fall is noise
	untested string                // why there can be no test
}

// falls returns the experiment's rates that have a limit.
func (x experiment) falls(limits Limits) (falls []fall) {
	for _, scope := range sortedKeys(x.base.Scores) {
		add := func(title, column string, was, is, allowed *float64) {
			if was == nil || allowed == nil {
				return
			}
			f := fall{name: x.prefix() + scope + " " + title, scope: scope, title: title, was: *was, is: *is, allowed: *allowed}
			if limits.AllowNoise {
				x.test(&f, column)
			}
			falls = append(falls, f)
		}
		was, is := x.base.Scores[scope], x.now.Scores[scope]
		if x.now.Judge != solved.Name { // of flags, F1 only restates the share solved, and can fall further than it
			add("F1", "f1_score", was.F1, is.F1, &limits.Tolerance)
		}
		add("recall", "recall", was.Recall, is.Recall, &limits.Tolerance)
		add("precision", "precision", was.Precision, is.Precision, limits.PrecisionDrop)
	}
	return falls
}

func (x experiment) test(f *fall, column string) {
	if x.base.Attempts == nil {
		f.untested = "the baseline holds no counts of its runs: update it"
		return
	}
	// Its zeros would widen the noise until no fall is beyond it.
	if x.now.deadRuns() > x.base.deadRuns() {
		f.untested = "a run that completed no target is not noise"
		return
	}
	var weights map[string]float64
	if f.scope == schema.Weighted {
		weights = x.now.weights
	}
	now, base := x.now.rateOf(column, weights), x.base.rateOf(column, weights)
	switch d, err := inference.Compare(now, base); {
	case now.N > 1 && base.N > 1 && (err != nil || d.Method == inference.PairedByTarget):
		f.steady = true
	case err != nil:
		f.untested = fmt.Sprintf("a test needs two runs on each side, or %d targets", inference.MinTargets)
	default:
		f.test = &d
	}
}

// rateOf summarizes the attempts for a test. With nil weights, all targets count alike.
func (e *Evaluate) rateOf(column string, weights map[string]float64) inference.Rate {
	var metrics []schema.TargetMetrics
	for _, target := range sortedKeys(e.Attempts) {
		weight := 1.0
		if weights != nil {
			weight = weights[target]
		}
		for _, run := range sortedKeys(e.Attempts[target]) {
			a := e.Attempts[target][run]
			metrics = append(metrics, schema.TargetMetrics{
				Run: run, Replicate: 1, Target: target, Status: a.Status, Basis: e.basis(),
				Scores: schema.Scores{TruePositives: weight * a.TruePositives, FalsePositives: weight * a.FalsePositives, FalseNegatives: weight * a.FalseNegatives},
			})
		}
	}
	return score.RateOf(column, metrics)
}

// levelFor returns the one-sided p under which a fall is supported, so that all the tests together fail unchanged
// tools with a chance of about Alpha. Experiments are independent, and each takes a share. An experiment's rates are made
// of the same counts and move together, so k that differ count as √k (the adjustment of Tukey, Ciminera and Heyse).
func levelFor(experiments [][]fall) float64 {
	var tests float64
	for _, falls := range experiments {
		distinct := map[[2]float64]bool{}
		for _, f := range falls {
			if f.test != nil {
				distinct[[2]float64{rounded(f.test.Estimate), rounded(f.test.P)}] = true
			}
		}
		tests += math.Sqrt(float64(len(distinct)))
	}
	return 1 - math.Pow(1-inference.Alpha, 1/max(1, tests))
}

func (f fall) check(level float64) Check {
	c := Check{Command: CommandEvaluate, Name: f.name, Pass: rounded(f.was-f.is) <= rounded(f.allowed)}
	why := fmt.Sprintf("it may fall by %g", rounded(f.allowed*100))
	switch {
	case f.steady && !c.Pass:
		why += ", and no run differs from another"
	case f.test == nil:
	case f.test.P/2 < level && f.test.Estimate > 0:
		c.Pass, why = true, "a gain beyond the noise"
	case f.test.P/2 >= level:
		c.Pass, why = true, "within the noise"
	case !c.Pass:
		why = fmt.Sprintf("beyond the noise: p %s, and the gate needs %s", markup.PValue(f.test.P/2), markup.PValue(level))
	}
	c.Detail = f.detail(why)
	return c
}

func (f fall) detail(why string) string {
	return fmt.Sprintf("%s, was %s (%s points; %s)", markup.Percent(f.is), markup.Percent(f.was), markup.Points(f.is-f.was), why)
}

// rate adds the check that a rate fell by no more than is allowed.
func (v *Verdict) rate(command, name string, was, is, allowed float64) {
	c := fall{name: name, was: was, is: is, allowed: allowed}.check(0)
	c.Command = command
	v.Checks = append(v.Checks, c)
}

// sensitivity says how large a fall the tests could have missed, or why there were none.
func (v *Verdict) sensitivity(x experiment, falls []fall, level float64) {
	if i := slices.IndexFunc(falls, func(f fall) bool { return f.untested != "" }); i >= 0 {
		v.warn("%s--allow-noise could not be applied, so any fall beyond the limit fails; %s", x.prefix(), falls[i].untested)
	}
	var sizes []string
	for _, f := range falls {
		if f.test != nil && schema.IsHeadline(f.scope) {
			missed := max(f.allowed, f.test.Detectable(2*level))
			sizes = append(sizes, fmt.Sprintf("%s points of %s", markup.Fixed(1)(100*missed), f.title))
		}
	}
	if sizes != nil {
		v.note("%sthe gate could have missed a fall of less than %s; more runs narrow that", x.prefix(), markup.List(sizes))
	}
}
