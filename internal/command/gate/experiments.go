package gate

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Limits say how much worse the results of evaluate may be. The zero Limits allow no fall in F1 or recall.
type Limits struct {
	Tolerance     float64  // how far F1 and recall may fall
	PrecisionDrop *float64 // how far precision may; nil for no limit
	CostIncrease  *float64 // as a share of the baseline's cost; nil for no limit
	AllowNoise    bool     // a fall beyond its limit fails only if a test supports it
}

// likelyPercent is the least limit on cost that was more likely meant as a percentage.
const likelyPercent = 5

// flags names those that are set.
func (l Limits) flags() []string {
	set := map[string]bool{
		"--tolerance": l.Tolerance > 0, "--max-precision-drop": l.PrecisionDrop != nil, "--max-cost-increase": l.CostIncrease != nil, "--allow-noise": l.AllowNoise,
	}
	return where(sortedKeys(set), func(flag string) bool { return set[flag] })
}

// Change is an experiment beside its baseline, whether or not any of it blocks.
type Change struct {
	Experiment string  `json:"experiment,omitzero"` // in a batch
	F1         WasNow  `json:"f1_score"`
	Recall     WasNow  `json:"recall"`
	Precision  WasNow  `json:"precision"`
	Cost       WasNow  `json:"total_cost"`
	Gained     []Entry `json:"gained"` // some run finds them, and none did
	Lost       []Entry `json:"lost"`
}

// WasNow is a figure of the baseline and of the results. What is unknown is nil.
type WasNow struct {
	Was *float64 `json:"was"`
	Now *float64 `json:"now"`
}

func (w WasNow) rise() float64 {
	if w.Was == nil || w.Now == nil {
		return 0
	}
	return *w.Now - *w.Was
}

// Entry names a truth entry.
type Entry struct {
	Target string `json:"target"`
	ID     string `json:"truth_id"`
	Name   string `json:"name"`
}

func (e Entry) String() string {
	if e.ID == e.Target && strings.Contains(e.Name, e.Target) { // as a flag's does
		return e.Name
	}
	return fmt.Sprintf("%s on %s (%s)", e.ID, e.Target, e.Name)
}

// experiment is one that both the baseline and the results have.
type experiment struct {
	name      string // "" outside a batch
	base, now *Evaluate
}

// prefix starts a text about the experiment.
func (x experiment) prefix() string {
	if x.name == "" {
		return ""
	}
	return x.name + ": "
}

// pairUp returns the experiments to check. A baseline of one experiment holds for each of a batch.
func (v *Verdict) pairUp(base, now Results) (experiments []experiment) {
	if base.Evaluate != nil && now.Evaluate != nil {
		return []experiment{{"", base.Evaluate, now.Evaluate}}
	}
	for _, name := range onlyIn(base.Batch, now.Batch) {
		v.check(CommandEvaluate, name, "lost: the experiment is not in these results")
	}
	var added []string
	for _, name := range sortedKeys(now.Batch) {
		switch {
		case base.Batch[name] != nil:
			experiments = append(experiments, experiment{name, base.Batch[name], now.Batch[name]})
		case base.Evaluate != nil:
			experiments = append(experiments, experiment{name, base.Evaluate, now.Batch[name]})
		default:
			added = append(added, name)
		}
	}
	if added != nil {
		v.warn("not in the baseline, and not checked: %s", markup.List(added))
	}
	return experiments
}

func (v *Verdict) experiments(experiments []experiment, limits Limits) error {
	falls := make([][]fall, len(experiments))
	for i, x := range experiments {
		if err := checkComparable(x.base, x.now); err != nil {
			return fmt.Errorf("%s%w", x.prefix(), err)
		}
		falls[i] = x.falls(limits)
	}
	if rise := limits.CostIncrease; rise != nil && *rise >= likelyPercent {
		v.warn("--max-cost-increase %g lets a run cost %g times as much: %g%% is %g", *rise, 1+*rise, *rise, *rise/100)
	}
	level := levelFor(falls)
	for i, x := range experiments {
		before := len(v.Checks)
		for _, f := range falls[i] {
			v.Checks = append(v.Checks, f.check(level))
		}
		fell := slices.ContainsFunc(v.Checks[before:], func(c Check) bool { return !c.Pass })
		v.runs(x)
		v.sensitivity(x, falls[i], level)
		v.cost(x, limits.CostIncrease)
		v.changes(x, fell)
		if limits.PrecisionDrop != nil && x.base.Scores[schema.Unweighted].Precision == nil {
			v.warn("%sprecision was not checked, since the baseline holds none: update it", x.prefix())
		}
	}
	v.unchecked(experiments)
	if !limits.AllowNoise && slices.ContainsFunc(experiments, func(x experiment) bool { return x.base.varies() || x.now.varies() }) {
		v.note("the runs vary, so an unchanged tool can fail this gate: --allow-noise fails only on a fall that a test supports")
	}
	return nil
}

// runs warns where the scores rest on less than the baseline's did.
func (v *Verdict) runs(x experiment) {
	switch was, is := x.base.completed(), x.now.completed(); {
	case x.now.Runs < x.base.Runs:
		v.warn("%sfewer runs than the baseline had: %d, was %d", x.prefix(), x.now.Runs, x.base.Runs)
	case is < was:
		v.warn("%sfewer completed runs of a target than the baseline had: %d, was %d", x.prefix(), is, was)
	}
}

func (v *Verdict) unchecked(experiments []experiment) {
	var unknown []string
	for _, x := range experiments {
		unknown = slices.Concat(unknown, score.Unchecked(x.base.basis()), score.Unchecked(x.now.basis()))
	}
	slices.Sort(unknown)
	if len(unknown) > 0 {
		v.note("not checked, since an older assay wrote the baseline or the results: %s", strings.Join(slices.Compact(unknown), "; "))
	}
	// An offline judge with no recorded version gave other verdicts.
	if slices.ContainsFunc(experiments, func(x experiment) bool {
		return x.now.Judge == offline.Name && (x.base.JudgeIdentity == "") != (x.now.JudgeIdentity == "")
	}) {
		v.warn("an older offline judge scored one side, so a rise or a fall may be the judge's: evaluate that experiment again, and write the baseline from it")
	}
}

func (v *Verdict) cost(x experiment, limit *float64) {
	if limit == nil {
		return
	}
	name, was, is := x.prefix()+"cost of a run", x.base.Cost, x.now.Cost
	switch {
	case was == nil:
		v.warn("%sthe cost was not checked, since the baseline holds none", x.prefix())
	case is == nil:
		v.check(CommandEvaluate, name, "unknown, was "+markup.Money(*was)+": no run gave the cost of all its targets")
	default:
		most := rounded(*was * (1 + *limit))
		v.Checks = append(v.Checks, Check{
			Command: CommandEvaluate, Name: name, Pass: *is <= most,
			Detail: fmt.Sprintf("%s, was %s (it may rise by %g%%, to %s)", markup.Money(*is), markup.Money(*was), rounded(*limit*100), markup.Money(most)),
		})
	}
}

// changes reports what came and went. Entries do that between runs, so those that only became rarer are told just to explain a fall.
func (v *Verdict) changes(x experiment, fell bool) {
	was, is := x.base.Scores[schema.Unweighted], x.now.Scores[schema.Unweighted]
	change := Change{
		Experiment: x.name, F1: WasNow{was.F1, is.F1}, Recall: WasNow{was.Recall, is.Recall},
		Precision: WasNow{was.Precision, is.Precision}, Cost: WasNow{x.base.Cost, x.now.Cost},
	}
	for _, target := range sortedKeys(x.base.Found) {
		for _, id := range sortedKeys(x.base.Found[target]) {
			entry := x.now.entry(target, id)
			if before, now := x.base.Found[target][id], x.now.Found[target][id]; now == 0 {
				change.Lost = append(change.Lost, entry)
				v.detail("%sno longer found: %s", x.prefix(), entry)
			} else if fell && now*x.base.Runs < before*x.now.Runs {
				v.detail("%sfound less often, in %d of %d runs and before in %d of %d: %s", x.prefix(), now, x.now.Runs, before, x.base.Runs, entry)
			}
		}
	}
	for _, target := range sortedKeys(x.now.Found) {
		for _, id := range onlyIn(x.now.Found[target], x.base.Found[target]) {
			entry := x.now.entry(target, id)
			change.Gained = append(change.Gained, entry)
			v.detail("%sgained: %s", x.prefix(), entry)
		}
	}
	v.Changes = append(v.Changes, change)
}
