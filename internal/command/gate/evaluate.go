package gate

import (
	"errors"
	"fmt"
	"math"

	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Evaluate is an experiment's overall scores, and what they rest on.
type Evaluate struct {
	Judge       string                      `json:"judge"`
	TruthDigest string                      `json:"truth_digest"`
	Scores      map[string]Score            `json:"scores"` // by scope
	Runs        int64                       `json:"runs"`
	Found       map[string]map[string]int64 `json:"found"` // by target and truth entry, how many runs found it

	names map[[2]string]string // of today's truth entries, by target and id
}

// Score holds two rates. They are pointers so that a baseline which lacks one is not read as asking for 0.
type Score struct {
	F1     *float64 `json:"f1_score"`
	Recall *float64 `json:"recall"`
}

// rounded keeps the last bits of a sum out of a baseline's diff, and out of the verdict.
func rounded(rate float64) float64 { return math.Round(rate*1e6) / 1e6 }

func (r *Results) addEvaluate(summary []schema.ScopeScore, coverage []schema.EntryFound, truth []schema.TruthEntry, costs []schema.ExperimentCost) error {
	e := &Evaluate{Scores: map[string]Score{}, Found: map[string]map[string]int64{}, names: map[[2]string]string{}}
	for _, row := range summary {
		if !schema.IsOverall(row.Scope) {
			continue
		}
		if row.Undecided > 0 {
			return fault.Incomplete("the judge left %s undecided: run evaluate again to finish", markup.Plural(row.Undecided, "pair"))
		}
		e.Judge, e.TruthDigest, e.Runs = row.Judge, row.TruthDigest, row.Runs
		e.Scores[row.Scope] = Score{new(rounded(row.F1)), new(rounded(row.Recall))}
		if schema.IsHeadline(row.Scope) && row.MissingTargets+row.SkippedRecords > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("the runs have %s and %s",
				markup.Plural(row.MissingTargets, "missing target"), markup.Plural(row.SkippedRecords, "skipped record")))
		}
	}
	if len(e.Scores) == 0 {
		return errors.New("the summary table has no overall score")
	}
	for _, row := range coverage {
		if !row.Found {
			continue
		}
		if e.Found[row.Target] == nil {
			e.Found[row.Target] = map[string]int64{}
		}
		e.Found[row.Target][row.TruthID]++
	}
	for _, entry := range truth {
		e.names[[2]string{entry.Target, entry.TruthID}] = entry.Name
	}
	for _, cost := range costs {
		if cost.TotalCost != nil || cost.TotalTokens != nil || cost.DurationSeconds != nil {
			r.Costs = append(r.Costs, fmt.Sprintf("a run: %s, %s tokens, %s", markup.Optional(markup.Money, cost.TotalCost),
				markup.Optional(wholeCount, cost.TotalTokens), markup.Optional(markup.Duration, cost.DurationSeconds)))
		}
	}
	r.Evaluate = e
	return nil
}

func wholeCount(n float64) string { return markup.Count(math.Round(n)) }

func (v *Verdict) evaluate(base, now Evaluate, tolerance float64) error {
	if base.Judge != now.Judge {
		return fmt.Errorf("the baseline's judge is %s and the results' is %s, so their scores do not compare", base.Judge, now.Judge)
	}
	if base.TruthDigest != now.TruthDigest {
		return fmt.Errorf("the truth has changed, from digest %.12s to %.12s, so the scores do not compare", base.TruthDigest, now.TruthDigest)
	}
	for _, scope := range sortedKeys(base.Scores) {
		was := base.Scores[scope]
		is, there := now.Scores[scope]
		if !there {
			return fmt.Errorf("the results have no score for the scope %q", scope)
		}
		v.rate(CommandEvaluate, scope+" F1", *was.F1, *is.F1, tolerance)
		v.rate(CommandEvaluate, scope+" recall", *was.Recall, *is.Recall, tolerance)
	}
	// Entries come and go between runs, so those that only became rarer are told just to explain a fall.
	fell := len(v.Regressions()) > 0
	for _, target := range sortedKeys(base.Found) {
		for _, id := range sortedKeys(base.Found[target]) {
			entry := fmt.Sprintf("%s on %s (%s)", id, target, now.names[[2]string{target, id}])
			if was, is := base.Found[target][id], now.Found[target][id]; is == 0 {
				v.note("no longer found: %s", entry)
			} else if fell && is*base.Runs < was*now.Runs {
				v.note("found less often, in %d of %d runs and before in %d of %d: %s", is, now.Runs, was, base.Runs, entry)
			}
		}
	}
	return nil
}

// rate adds the check that a rate fell by no more than is allowed.
func (v *Verdict) rate(command, name string, was, is, allowed float64) {
	v.Checks = append(v.Checks, Check{
		Command: command,
		Name:    name,
		Pass:    rounded(was-is) <= rounded(allowed),
		Detail: fmt.Sprintf("%s, was %s (%s points; it may fall by %g)",
			markup.Percent(is), markup.Percent(was), markup.Points(is-was), rounded(allowed*100)),
	})
}
