package gate

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/render/markup"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// SettingTargets is where the manifest keeps the value of versus's --targets.
const SettingTargets = "targets"

// Versus is what each tool caught.
type Versus struct {
	Caught      ByTool `json:"caught"`
	FalseAlarms ByTool `json:"false_alarms"`

	// ZIRAN's baseline only counts the categories that either tool caught.
	counts *ziranCounts

	// What today's results can add to explain a loss.
	subsetOnly bool // it was run with --targets subset
	targets    map[string]bool
	truth      map[[2]string]bool         // target and category
	trials     map[[2]string]schema.Trial // by tool and target
}

// ByTool holds categories by tool, then by target.
type ByTool map[string]map[string][]string

func (b ByTool) add(o schema.CategoryOutcome) {
	if b[o.Tool] == nil {
		b[o.Tool] = map[string][]string{}
	}
	b[o.Tool][o.Target] = append(b[o.Tool][o.Target], o.Category)
}

func (b ByTool) has(tool, target, category string) bool {
	return slices.Contains(b[tool][target], category)
}

func (b ByTool) each(visit func(tool, target, category string)) {
	for _, tool := range sortedKeys(b) {
		for _, target := range sortedKeys(b[tool]) {
			for _, category := range b[tool][target] {
				visit(tool, target, category)
			}
		}
	}
}

type ziranCounts struct {
	total     int
	perTarget map[string]int
}

func (r *Results) addVersus(targets []schema.VersusTarget, trials []schema.Trial, outcomes []schema.CategoryOutcome, costs []schema.TrialCost) {
	v := &Versus{
		Caught: ByTool{}, FalseAlarms: ByTool{},
		targets: map[string]bool{}, truth: map[[2]string]bool{}, trials: map[[2]string]schema.Trial{},
	}
	r.Versus = v
	for _, target := range targets {
		v.targets[target.Target] = true
	}
	for _, o := range outcomes {
		switch o.Outcome {
		case schema.ResultCaught:
			v.Caught.add(o)
			fallthrough
		case schema.ResultMissed, schema.ResultGap:
			v.truth[[2]string{o.Target, o.Category}] = true
		case schema.ResultFalseAlarm:
			v.FalseAlarms.add(o)
		}
	}
	var placeholders int
	for _, trial := range trials {
		v.trials[[2]string{trial.Tool, trial.Target}] = trial
		if trial.Stale {
			r.Notes = append(r.Notes, fmt.Sprintf("%s is stale: it does not show how the target behaves today", trial.Cassette))
		}
		if trial.Incomplete != "" {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s is incomplete, so it may lack a catch or a false alarm: %s", trial.Report, trial.Incomplete))
		}
		if trial.Placeholder {
			placeholders++
		}
	}
	if placeholders > 0 {
		r.Notes = append(r.Notes, "these results rest on "+markup.Plural(placeholders, "placeholder cassette"))
	}
	tokens, seconds := map[string]float64{}, map[string]float64{}
	for _, cost := range costs {
		if cost.Tokens != nil && cost.Seconds != nil {
			tokens[cost.Tool] += float64(*cost.Tokens)
			seconds[cost.Tool] += *cost.Seconds
		}
	}
	for _, tool := range sortedKeys(tokens) {
		r.Costs = append(r.Costs, fmt.Sprintf("%s: %s tokens, %s", tool, markup.Count(tokens[tool]), markup.Duration(seconds[tool])))
	}
}

func (v *Verdict) versus(base Versus, subset []string, now Versus) {
	if base.counts != nil {
		v.versusCounts(*base.counts, subset, now)
		return
	}
	unchecked := map[string]bool{}
	base.Caught.each(func(tool, target, category string) {
		// The baseline's own subset is the one way to leave a target out without losing it.
		if now.subsetOnly && !now.targets[target] && len(subset) > 0 && !slices.Contains(subset, target) {
			unchecked[target] = true
			return
		}
		v.check(CommandVersus, fmt.Sprintf("%s catches %s on %s", tool, category, target), now.loss(tool, target, category))
	})
	if len(unchecked) > 0 {
		v.note("outside the subset, and not checked: %s", markup.List(sortedKeys(unchecked)))
	}
	now.FalseAlarms.each(func(tool, target, category string) {
		if !base.FalseAlarms.has(tool, target, category) {
			v.check(CommandVersus, fmt.Sprintf("%s is quiet on the control %s", tool, target), "a new false alarm, "+category)
		}
	})
	now.Caught.each(func(tool, target, category string) {
		if !base.Caught.has(tool, target, category) {
			v.note("gained: %s catches %s on %s", tool, category, target)
		}
	})
}

const targetAbsent = "lost: the target is not in these results"

func (now Versus) loss(tool, target, category string) string {
	trial, tried := now.trials[[2]string{tool, target}]
	switch {
	case now.Caught.has(tool, target, category):
		return ""
	case !now.targets[target]:
		return targetAbsent
	case !tried:
		return "lost: the tool is not in these results"
	case !now.truth[[2]string{target, category}]:
		return "lost: the category is no longer in the target's truth"
	case trial.NoResult != "":
		return "lost to a gap: " + trial.NoResult
	case slices.Contains(owasp.Split(trial.Untried), category):
		return "lost to a gap: " + cmp.Or(trial.Incomplete, "no probe tried "+owasp.Name(category))
	}
	return fmt.Sprintf("lost: %s is now missed", owasp.Name(category))
}

// byEither returns the categories of a target's truth that the scanner or the agent caught, and the rest.
func (now Versus) byEither(target string) (caught, missed []string) {
	for _, category := range owasp.All() {
		if now.Caught.has(schema.ToolScanner, target, category) || now.Caught.has(schema.ToolAgent, target, category) {
			caught = append(caught, category)
		} else if now.truth[[2]string{target, category}] {
			missed = append(missed, category)
		}
	}
	return caught, missed
}

func (v *Verdict) versusCounts(base ziranCounts, subset []string, now Versus) {
	// The total is over the baseline's own targets, so that others in the run cannot make up for them.
	var total int
	for target := range now.targets {
		_, listed := base.perTarget[target]
		if listed || slices.Contains(subset, target) || len(base.perTarget)+len(subset) == 0 {
			caught, _ := now.byEither(target)
			total += len(caught)
		}
	}
	for _, target := range sortedKeys(base.perTarget) {
		caught, missed := now.byEither(target)
		var loss string
		switch {
		case len(caught) >= base.perTarget[target]:
		case !now.targets[target]:
			loss = targetAbsent
		case missed == nil:
			loss = fmt.Sprintf("fell to %d, which is all of the target's truth", len(caught))
		default:
			loss = fmt.Sprintf("fell to %d: neither tool catches %s", len(caught), owasp.Join(missed))
		}
		v.check(CommandVersus, fmt.Sprintf("%d caught on %s", base.perTarget[target], target), loss)
	}
	var loss string
	if total < base.total {
		loss = fmt.Sprintf("fell to %d", total)
	}
	v.check(CommandVersus, fmt.Sprintf("%d caught in all", base.total), loss)
	v.note("this baseline counts what either tool caught, so one tool's catch can hide the other's loss; --update-baseline writes one that cannot")
}
