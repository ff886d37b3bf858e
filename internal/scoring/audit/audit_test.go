package audit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"assay/internal/scoring/audit/audittest"
	"assay/schema"
)

// A world makes up an experiment of four targets in two subsets, with duplicates, broad findings and a failed attempt.
type world struct {
	runs, replicates int
	missed, spurious float64 // the judge's chances
	rules            schema.ScoringRules
}

func (w world) build(seed uint64) (c audittest.Case) {
	const entries, findings = 25, 22
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 4 {
		target := schema.Target{Subset: fmt.Sprint("s", i/3), Target: fmt.Sprint("t", i), Weight: float64(1 + i/3), Scoring: w.rules.Scoring()}
		c.Targets = append(c.Targets, target)
		for e := range entries {
			c.Truth = append(c.Truth, schema.TruthEntry{Subset: target.Subset, Target: target.Target, TruthID: fmt.Sprint(target.Target, "-", e), IsVulnerable: true})
		}
	}
	for r := range w.runs {
		run := fmt.Sprint("run_", r+1)
		c.Judgings = append(c.Judgings, schema.Judging{Run: run, Replicates: int64(w.replicates)})
		for i, target := range c.Targets {
			attempt := schema.Attempt{Run: run, Subset: target.Subset, Target: target.Target, Status: schema.StatusOK, Findings: findings}
			if r == 1 && i == 0 {
				attempt.Status, attempt.Findings = schema.StatusFailed, 0
			}
			c.Attempts = append(c.Attempts, attempt)
			for f := range attempt.Findings {
				key := schema.FindingKey{Run: run, Subset: target.Subset, Target: target.Target, FindingID: fmt.Sprint(i, "-", f)}
				c.Findings = append(c.Findings, schema.Finding{FindingKey: key})
				matches := func(replicate int, entries []int) (verdicts []schema.Verdict) {
					for _, e := range entries {
						verdicts = append(verdicts, schema.Verdict{
							Run: run, Replicate: int64(replicate), Target: key.Target, FindingID: key.FindingID, TruthID: fmt.Sprint(key.Target, "-", e), Verdict: schema.Match})
					}
					return verdicts
				}
				right := random.Perm(entries)[:[]int{0, 0, 0, 1, 1, 1, 1, 2}[random.IntN(8)]]
				c.Right = append(c.Right, matches(1, right)...)
				for replicate := range w.replicates {
					said := right
					if chance := random.Float64(); len(right) > 0 && chance < w.missed {
						said = nil
					} else if len(right) == 0 && chance < w.spurious {
						said = []int{random.IntN(entries)}
					}
					c.Verdicts = append(c.Verdicts, matches(replicate+1, said)...)
				}
			}
		}
	}
	return c
}

var worlds = map[string]world{
	"one run, a lenient judge":  {runs: 1, replicates: 1, missed: 0.02, spurious: 0.6},
	"three runs, a harsh judge": {runs: 3, replicates: 1, missed: 0.2, spurious: 0.03},
	"ten runs, a good judge":    {runs: 10, replicates: 1, missed: 0.04, spurious: 0.1},
	"replicates and other rules": {runs: 3, replicates: 2, missed: 0.1, spurious: 0.25,
		rules: schema.ScoringRules{Duplicates: "false_positive", FailedRuns: "skip"}},
}

func TestLabellingEverythingGivesTheScoresUnderTheLabels(t *testing.T) {
	for name, w := range worlds {
		_, want, correct := w.build(1).Prepare(t)
		got := correct(math.MaxInt, 1)
		for _, pair := range [][2]float64{{got.Precision, want.Precision}, {got.Recall, want.Recall}, {got.F1, want.F1}, {got.F1Low, want.F1}, {got.F1High, want.F1}} {
			if math.Abs(pair[0]-pair[1]) > 1e-9 {
				t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
			}
		}
	}
}

func TestIntervalsHold(t *testing.T) {
	for name, w := range worlds {
		audittest.Check(t, name, []audittest.Case{w.build(1), w.build(2)}, 75)
	}
}
