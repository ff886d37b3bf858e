package compare

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
)

// warnings says what a reader must know before trusting the ranking. A warning that does not apply is "".
func warnings(ranked []*experiment) []string {
	unfinished := "Each counts as all missed, which lowers the score and may lower the cost."
	if slices.ContainsFunc(ranked, func(e *experiment) bool { return e.overall.Scoring.SkipsFailed() }) {
		unfinished = "Under failed_runs: skip, each counts as the mean of its target's completed attempts, which narrows the spread, or as all missed if there are none."
	}
	texts := []string{
		differentJudges(ranked),
		differentTruth(ranked),
		differentRules(ranked),
		counted(ranked, func(e *experiment) int64 { return e.overall.Undecided }, "undecided pair",
			"Judging is incomplete for %s. Those scores may still change, and no difference is claimed from them: run `assay evaluate` to finish."),
		counted(ranked, func(e *experiment) int64 { return e.overall.MissingTargets }, "missing target",
			"Some runs left no results for a target: %s. "+unfinished),
		counted(ranked, func(e *experiment) int64 { return e.overall.Failed() }, "attempt",
			"Some attempts failed or timed out: %s. "+unfinished),
		counted(ranked, func(e *experiment) int64 { return e.overall.SkippedRecords }, "record",
			"Broken records were skipped, and are in no score: %s."),
		named(ranked, func(e *experiment) bool { return e.overall.Runs < 2 },
			"There is only one run of %s. A test needs at least two on each side."),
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

func differentJudges(ranked []*experiment) string {
	groups := groupBy(ranked, func(e *experiment) string { return e.overall.Judge })
	if len(groups) < 2 {
		return ""
	}
	return "Different judges scored these experiments: " + strings.Join(groups, "; ") +
		". A gap in score may come from the judge, so none is claimed between judges."
}

func differentTruth(ranked []*experiment) string {
	groups := groupBy(ranked, func(e *experiment) string { return fmt.Sprintf("truth %.8s", e.overall.TruthDigest) })
	if len(groups) < 2 {
		return ""
	}
	return "These experiments were scored on different ground truth: " + strings.Join(groups, "; ") +
		". No difference is claimed between them: give -d to score them all on one dataset."
}

func differentRules(ranked []*experiment) string {
	groups := groupBy(ranked, func(e *experiment) string { return "{" + e.overall.Scoring.Words() + "}" })
	if len(groups) < 2 {
		return ""
	}
	return "These experiments were scored under different rules: " + strings.Join(groups, "; ") +
		". No difference is claimed between them: give -d to score them all on one dataset."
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
	for _, k := range keys[:min(most, len(keys))] {
		groups = append(groups, k+" for "+markup.List(members[k]))
	}
	if len(keys) > most {
		groups = append(groups, fmt.Sprintf("and %d more", len(keys)-most))
	}
	return groups
}
