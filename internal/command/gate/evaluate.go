package gate

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/score"
	"assay/internal/sys/fault"
	"assay/schema"
)

// evaluateVersion is that of the section. The first gave none, and lacks all that is omitzero here.
const evaluateVersion = 2

// Evaluate is an experiment's overall scores, and what they rest on.
type Evaluate struct {
	Version       int                           `json:"version,omitzero"`
	Judge         string                        `json:"judge"`
	JudgeIdentity string                        `json:"judge_identity,omitzero"`
	TruthDigest   string                        `json:"truth_digest"`
	TargetsDigest string                        `json:"targets_digest,omitzero"`
	Scoring       schema.Scoring                `json:"scoring,omitzero"`
	Scores        map[string]Score              `json:"scores"` // by scope
	Cost          *float64                      `json:"total_cost,omitzero"`
	Runs          int64                         `json:"runs"`
	Found         map[string]map[string]int64   `json:"found"`             // by target and truth entry, how many runs found it
	Attempts      map[string]map[string]Attempt `json:"attempts,omitzero"` // by target and run

	// Of today's results.
	names   map[entryID]string // of the truth entries
	weights map[string]float64 // of each target's subset, as a share of the greatest
}

type entryID struct{ target, id string }

func (e *Evaluate) entry(target, id string) Entry {
	return Entry{target, id, e.names[entryID{target, id}]}
}

// Score holds the rates. They are pointers so that a baseline which lacks one is not read as asking for 0.
type Score struct {
	F1        *float64 `json:"f1_score"`
	Recall    *float64 `json:"recall"`
	Precision *float64 `json:"precision,omitzero"`
}

// Attempt is a target's outcomes in a run, as means over the judge's replicates.
type Attempt struct {
	Status         schema.Status `json:"status"`
	TruePositives  float64       `json:"true_positives"`
	FalsePositives float64       `json:"false_positives"`
	FalseNegatives float64       `json:"false_negatives"`
}

// rounded keeps the last bits of a sum out of a baseline's diff, and out of the verdict.
func rounded(rate float64) float64 { return math.Round(rate*1e6) / 1e6 }

func (r *Results) addEvaluate(f *folder) error {
	e := &Evaluate{Version: evaluateVersion, Scores: map[string]Score{}, Found: map[string]map[string]int64{}, names: map[entryID]string{}}
	for _, row := range rows(f, schema.Summary) {
		if !schema.IsOverall(row.Scope) {
			continue
		}
		if row.Undecided > 0 {
			return fault.Incomplete("the judge left %s undecided: run evaluate again to finish", markup.Plural(row.Undecided, "pair"))
		}
		e.Judge, e.JudgeIdentity = row.Judge, row.JudgeIdentity
		e.TruthDigest, e.Scoring, e.Runs = row.TruthDigest, row.Scoring, row.Runs
		e.Scores[row.Scope] = Score{new(rounded(row.F1)), new(rounded(row.Recall)), new(rounded(row.Precision))}
		if schema.IsHeadline(row.Scope) && row.MissingTargets+row.Failed()+row.SkippedRecords > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("the runs have %s, %s and %s", markup.Plural(row.MissingTargets, "missing target"),
				markup.Plural(row.Failed(), "failed attempt"), markup.Plural(row.SkippedRecords, "skipped record")))
		}
	}
	if len(e.Scores) == 0 {
		return errors.New("the summary table has no overall score")
	}
	e.setAttempts(rows(f, schema.Targets), rows(f, schema.Metrics))
	for _, row := range rows(f, schema.Coverage) {
		if !row.Found {
			continue
		}
		if e.Found[row.Target] == nil {
			e.Found[row.Target] = map[string]int64{}
		}
		e.Found[row.Target][row.TruthID]++
	}
	for _, entry := range rows(f, schema.Truth) {
		e.names[entryID{entry.Target, entry.TruthID}] = entry.Name
	}
	for _, cost := range rows(f, schema.CostSummary) {
		var known []string
		if cost.TotalCost != nil {
			e.Cost = new(rounded(*cost.TotalCost))
			known = append(known, markup.Money(*cost.TotalCost))
		}
		if cost.TotalTokens != nil {
			known = append(known, markup.Count(math.Round(*cost.TotalTokens))+" tokens")
		}
		if cost.DurationSeconds != nil {
			known = append(known, markup.Duration(*cost.DurationSeconds))
		}
		if known != nil {
			r.Costs = append(r.Costs, "a run: "+strings.Join(known, ", "))
		}
	}
	r.Evaluate = e
	return nil
}

func (e *Evaluate) setAttempts(targets []schema.Target, metrics []schema.TargetMetrics) {
	e.TargetsDigest = score.TargetsDigest(targets)
	e.weights = map[string]float64{}
	e.Attempts = map[string]map[string]Attempt{}
	var greatest float64
	for _, target := range targets {
		greatest = max(greatest, target.Weight)
	}
	for _, target := range targets {
		e.weights[target.Target] = target.Weight / greatest
	}
	type attemptID struct{ target, run string }
	replicates := map[attemptID][]*schema.TargetMetrics{}
	for i, row := range metrics {
		key := attemptID{row.Target, row.Run}
		replicates[key] = append(replicates[key], &metrics[i])
	}
	for key, rows := range replicates {
		var tp, fp, fn float64
		for _, row := range rows {
			tp, fp, fn = tp+row.TruePositives, fp+row.FalsePositives, fn+row.FalseNegatives
		}
		if e.Attempts[key.target] == nil {
			e.Attempts[key.target] = map[string]Attempt{}
		}
		n := float64(len(rows))
		e.Attempts[key.target][key.run] = Attempt{rows[0].Status, rounded(tp / n), rounded(fp / n), rounded(fn / n)}
	}
}

func (e *Evaluate) basis() schema.Basis {
	return schema.Basis{Judge: e.Judge, JudgeIdentity: e.JudgeIdentity, TruthDigest: e.TruthDigest, TargetsDigest: e.TargetsDigest, Scoring: e.Scoring}
}

// completed counts the attempts that left a report.
func (e *Evaluate) completed() (n int) {
	for _, runs := range e.Attempts {
		for _, attempt := range runs {
			if attempt.Status.Completed() {
				n++
			}
		}
	}
	return n
}

// deadRuns counts the runs in which no attempt left a report.
func (e *Evaluate) deadRuns() int64 {
	alive := map[string]bool{}
	for _, runs := range e.Attempts {
		for run, attempt := range runs {
			if attempt.Status.Completed() {
				alive[run] = true
			}
		}
	}
	return e.Runs - int64(len(alive))
}

// varies reports whether the runs differ from each other.
func (e *Evaluate) varies() bool {
	for _, entries := range e.Found {
		for _, runs := range entries {
			if runs < e.Runs {
				return true
			}
		}
	}
	return e.rateOf("f1_score", nil).Variance > 0
}

// checkComparable returns an error unless a gap between the two would be one between the tools.
func checkComparable(base, now *Evaluate) error {
	was, is := base.basis(), now.basis()
	if was.JudgeIdentity == "" || is.JudgeIdentity == "" { // an old baseline keeps working, and the verdict says what is in doubt
		was.JudgeIdentity, is.JudgeIdentity = "", ""
	}
	different := score.Differences(was, is)
	if only := onlyIn(base.Attempts, now.Attempts); only != nil {
		return fmt.Errorf("the results lack the baseline's targets %s, so the scores do not compare", markup.List(only))
	}
	if only := onlyIn(now.Attempts, base.Attempts); only != nil && base.Attempts != nil {
		return fmt.Errorf("the baseline lacks the results' targets %s, so the scores do not compare", markup.List(only))
	}
	switch {
	case was.Judge != is.Judge:
		return fmt.Errorf("the baseline's judge is %s and the results' is %s, so their scores do not compare", was.Judge, is.Judge)
	case was.TruthDigest != is.TruthDigest:
		var hint string
		if was.TargetsDigest == "" && is.TargetsDigest != "" {
			hint = " (an older assay wrote the baseline, and may have read fewer of the truth's columns or files)"
		}
		return fmt.Errorf("the truth has changed, from digest %.12s to %.12s%s, so the scores do not compare", was.TruthDigest, is.TruthDigest, hint)
	case !score.Targets.Same(was, is):
		return errors.New("the baseline and the results have the same targets, but group or weigh them differently, so the scores do not compare")
	case different != nil:
		return fmt.Errorf("the scores do not compare, since %s: the baseline has %s, and the results have %s", different[0].Reason, different[0].Of(was), different[0].Of(is))
	}
	if only := onlyIn(base.Scores, now.Scores); only != nil {
		return fmt.Errorf("the results have no score for the scope %q", only[0])
	}
	return nil
}

// onlyIn returns the keys of a that b lacks.
func onlyIn[V any](a, b map[string]V) (keys []string) {
	for _, key := range sortedKeys(a) {
		if _, there := b[key]; !there {
			keys = append(keys, key)
		}
	}
	return keys
}
