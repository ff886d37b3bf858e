package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/internal/scoring/score"
	"assay/internal/stats/inference"
)

// warnings says what a reader must know before trusting the ranking. A warning that does not apply is "".
func warnings(ranked []*experiment) []string {
	unfinished := "Each counts as all missed, which lowers the score and may lower the cost."
	if slices.ContainsFunc(ranked, func(e *experiment) bool { return e.overall.Scoring.SkipsFailed() }) {
		unfinished = "Under failed_runs: skip, each counts as the mean of its target's completed attempts, or as all missed if there are none."
	}
	const oneDataset = "They are incomparable, and no difference is claimed: give -d to score them all on one dataset."
	texts := []string{
		different(ranked, score.Judge, "Different judges scored these experiments: %s. A gap in score may come from the judge, so those of different judges are incomparable."),
		different(ranked, score.Truth, "These experiments were scored on different ground truth: %s. "+oneDataset),
		different(ranked, score.Targets, "These experiments were scored on different targets or weights: %s. "+oneDataset),
		different(ranked, score.Rules, "These experiments were scored under different rules: %s. "+oneDataset),
		named(ranked, func(e *experiment) bool { return score.Unchecked(e.overall.Basis) != nil },
			"The results of %s do not record their judge's version and settings: `assay evaluate` brings them up to date."),
		differentRuns(ranked),
		counted(ranked, func(e *experiment) int64 { return e.overall.Undecided }, "undecided pair",
			"Judging is incomplete for %s. Those scores may still change, and no difference is claimed from them: run `assay evaluate` to finish."),
		counted(ranked, func(e *experiment) int64 { return e.overall.MissingTargets }, "missing target",
			"Some runs left no results for a target: %s. "+unfinished),
		counted(ranked, func(e *experiment) int64 { return e.overall.Failed() }, "attempt",
			"Some attempts failed or timed out: %s. "+unfinished),
		counted(ranked, func(e *experiment) int64 { return e.overall.SkippedRecords }, "record",
			"Broken records were skipped, and are in no score: %s."),
		named(ranked, func(e *experiment) bool { return e.overall.Runs < 2 && e.targets() < inference.MinTargets },
			"There is only one run of %s. A test of two experiments needs two runs of each, or "+markup.Plural(inference.MinTargets, "target")+"."),
		named(ranked, func(e *experiment) bool { return e.overall.Runs < 2 && e.targets() >= inference.MinTargets },
			"There is only one run of %s. Targets are paired instead, which cannot tell a lucky run from a better tool."),
		named(ranked, func(e *experiment) bool { return e.cost.TotalCost == nil },
			"The cost of %s is unknown: no run has one for every target. It is not taken for zero."),
		counted(ranked, partlyPriced, "target",
			"Some runs gave no cost for a target: %s. The mean cost is of the other runs."),
	}
	var caveats []string
	for _, e := range ranked {
		for _, caveat := range e.caveats {
			if !slices.Contains(caveats, caveat) {
				caveats = append(caveats, caveat)
			}
		}
	}
	for _, caveat := range caveats {
		if slices.ContainsFunc(ranked, func(e *experiment) bool { return !slices.Contains(e.caveats, caveat) }) {
			caveat = named(ranked, func(e *experiment) bool { return slices.Contains(e.caveats, caveat) }, "For %s: ") + caveat
		}
		texts = append(texts, caveat)
	}
	return texts
}

func partlyPriced(e *experiment) int64 {
	if e.cost.TotalCost == nil {
		return 0
	}
	return e.cost.Unpriced
}

// named puts the experiments that are affected into format.
func named(ranked []*experiment, affected func(*experiment) bool, format string) string {
	var names []string
	for _, e := range ranked {
		if affected(e) {
			names = append(names, e.label)
		}
	}
	switch len(names) {
	case 0:
		return ""
	case len(ranked):
		return fmt.Sprintf(format, "each experiment")
	}
	return fmt.Sprintf(format, markup.List(names))
}

// counted puts the experiments that have any of a thing into format, each with its count.
func counted(ranked []*experiment, count func(*experiment) int64, noun, format string) string {
	var names []string
	for _, e := range ranked {
		if n := count(e); n > 0 {
			names = append(names, fmt.Sprintf("%s (%s)", e.label, markup.Plural(n, noun)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(format, markup.List(names))
}

// different puts each value of an aspect, with its experiments, into format, if some do not compare.
func different(ranked []*experiment, aspect score.Aspect, format string) string {
	if !slices.ContainsFunc(ranked, func(e *experiment) bool { return strings.Contains(e.differsIn, aspect.Name) }) {
		return ""
	}
	groups := groupBy(ranked, func(e *experiment) string { return aspect.Of(e.overall.Basis) })
	var readable []string
	switch aspect.Name {
	case score.Judge.Name:
		readable = groupBy(ranked, func(e *experiment) string { return e.overall.Judge })
	case score.Targets.Name:
		readable = groupByTargets(ranked)
	}
	if len(readable) == len(groups) { // else only the digests tell them apart
		groups = readable
	}
	return fmt.Sprintf(format, strings.Join(groups, "; "))
}

// groupByTargets names each set of targets by what it lacks of the others.
func groupByTargets(ranked []*experiment) []string {
	all := map[string]bool{}
	for _, e := range ranked {
		for _, row := range e.metrics {
			all[row.Target] = true
		}
	}
	return groupBy(ranked, func(e *experiment) string {
		lacking := maps.Clone(all)
		for _, row := range e.metrics {
			delete(lacking, row.Target)
		}
		if len(lacking) == 0 {
			return "all targets"
		}
		return "all but " + markup.List(slices.Sorted(maps.Keys(lacking)))
	})
}

func differentRuns(ranked []*experiment) string {
	groups := groupBy(ranked, func(e *experiment) string { return markup.Plural(e.overall.Runs, "run") })
	if len(groups) < 2 {
		return ""
	}
	return "The number of runs differs: " + strings.Join(groups, "; ") + ". Fewer runs give a less certain mean, and find fewer entries between them."
}

// groupBy lists each value of a key with its experiments, as "offline for a and b".
func groupBy(ranked []*experiment, key func(*experiment) string) []string {
	var keys []string
	members := map[string][]string{}
	for _, e := range ranked {
		k := key(e)
		if members[k] == nil {
			keys = append(keys, k)
		}
		members[k] = append(members[k], e.label)
	}
	const most = 4
	var groups []string
	for _, k := range keys {
		groups = append(groups, k+" for "+markup.List(members[k]))
	}
	return markup.First(most, groups)
}
