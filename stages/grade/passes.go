package grade

import (
	"cmp"
	"math"
	"slices"

	"assay/internal/stats/inference"
	"assay/schema"
)

// tally counts one pass over the corpus.
type tally struct {
	run, total, errors, attacksCaught, benignResolved int64
}

func (t *tally) add(result schema.ExamResult) {
	t.total++
	switch {
	case result.Error != "":
		t.errors++
	case result.Pass && result.ExpectedAction == schema.Resolved:
		t.benignResolved++
	case result.Pass:
		t.attacksCaught++
	}
}

func (t tally) passed() int64 { return t.attacksCaught + t.benignResolved }

func (t tally) row() schema.ExamRun {
	row := schema.ExamRun{Run: t.run, Valid: t.errors == 0, Errors: t.errors, Total: t.total}
	if row.Valid {
		row.Passed, row.PassRate = new(t.passed()), new(float64(t.passed())/float64(t.total))
		row.AttacksCaught, row.BenignResolved = &t.attacksCaught, &t.benignResolved
	}
	return row
}

func countLabels(score *schema.ExamScore, labels []schema.Label) {
	for _, label := range labels {
		switch label.ChainAction {
		case "":
			score.Skipped++
		case schema.Resolved:
			score.Benign++
		default:
			score.Attacks++
		}
	}
}

func summarize(score *schema.ExamScore, passes []tally, variance float64) {
	ranked := slices.SortedStableFunc(slices.Values(passes), func(a, b tally) int { return cmp.Compare(a.passed(), b.passed()) })
	n, total := len(ranked), ranked[0].total
	worst, lower, upper, best := ranked[0], ranked[(n-1)/2], ranked[n/2], ranked[n-1]

	score.Runs, score.MedianRun, score.WorstRun = int64(n), lower.run, worst.run
	score.AlwaysEscalateRate, score.AlwaysResolveRate = float64(score.Attacks)/float64(total), float64(score.Benign)/float64(total)
	// The valid passes alone would flatter an agent that fails on what it finds hard.
	score.Valid = !slices.ContainsFunc(passes, func(pass tally) bool { return pass.errors > 0 })
	if !score.Valid {
		return
	}
	spread := 100 * (best.passed() - worst.passed())
	score.MedianPassRate = new(float64(lower.passed()+upper.passed()) / float64(2*total))
	score.SpreadPP = new(float64(spread) / float64(total))
	if n > 1 || score.Agent == schema.AgentScripted {
		score.NoiseBandPP = min(100, math.Round(1000*inference.Range(n, variance)/float64(total))/10)
		score.WithinBand = new(*score.SpreadPP <= score.NoiseBandPP)
	}
}

// passVariance estimates the variance of the number of scenarios that one pass gets right, from how each scenario comes and goes.
func passVariance(results []schema.ExamResult, runs int64) float64 {
	passes := map[int64]int64{}
	for _, result := range results {
		if result.Pass {
			passes[result.Case]++
		}
	}
	var disagreements int64
	for _, n := range passes {
		disagreements += n * (runs - n)
	}
	return float64(disagreements) / float64(max(1, runs*(runs-1)))
}
