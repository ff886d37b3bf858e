package score

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/internal/scoring/judge/solved"
	"assay/internal/stats/column"
	"assay/schema"
)

// Gaps says, a sentence each, what an experiment's scores lack.
func Gaps(overall schema.ScopeScore, cost schema.ExperimentCost) []string {
	var gaps []string
	add := func(format string, args ...any) { gaps = append(gaps, fmt.Sprintf(format, args...)) }
	if overall.Undecided > 0 {
		add("Incomplete: %s undecided. F1 is %s with all of them as no match, and %s with all as matches.",
			markup.Plural(overall.Undecided, "pair"), markup.Percent(overall.F1IfNoMatch), markup.Percent(overall.F1IfMatch))
	}
	counted := "counted as all missed"
	if overall.Scoring.SkipsFailed() {
		counted = "counted as the mean of the target's completed attempts, or as all missed if there are none"
	}
	if overall.MissingTargets > 0 {
		lack := "had no findings file"
		if overall.Judge == solved.Name {
			lack = "had no cost file that says solved"
		}
		add("%s over all runs %s, and %s.", markup.Plural(overall.MissingTargets, "missing target"), lack, counted)
	}
	if overall.Failed() > 0 {
		add("%s over all runs failed or timed out, and %s.", markup.Plural(overall.Failed(), "attempt"), counted)
	}
	if n := overall.Unmatchable; n != nil && *n > 0 {
		add("%s over all runs could not match under the rules judge, for want of a CWE or a place.", markup.Plural(*n, "finding"))
	}
	if overall.SkippedRecords > 0 {
		add("%s skipped; the problems table lists each.", markup.Plural(overall.SkippedRecords, "broken record"))
	}
	if cost.Unpriced > 0 && cost.TotalCost != nil {
		add("%s over all runs gave no cost, so the mean cost is of the other runs.", markup.Plural(cost.Unpriced, "target"))
	} else if cost.Unpriced > 0 && cost.Priced > 0 {
		add("%s over all runs gave no cost, so no run has a total; target_costs has the others.", markup.Plural(cost.Unpriced, "target"))
	}
	return gaps
}

// PassTable lists the share of targets that k runs solve.
func PassTable(repeats []schema.Repeat) *markup.Table {
	t := markup.NewTable("Runs (k)", "Solved by any (pass@k)", "Solved by all", "Cost per solved target")
	for _, r := range repeats {
		if r.PassAtK != nil {
			t.Add(fmt.Sprint(r.K), markup.Percent(*r.PassAtK), markup.Optional(markup.Percent, r.PassAllK), markup.Optional(markup.Money, r.CostPerSolved))
		}
	}
	return t
}

// ScorecardTable lists the categories, as means over runs and replicates, and then the total.
func ScorecardTable(rows []schema.CategoryScore, total schema.ScorecardTotal) *markup.Table {
	rate := func(v float64) string { return markup.Fixed(2)(100*v) + "%" } // as the benchmark publishes them
	t := markup.NewTable("Category", "TP", "FN", "TN", "FP", "TPR", "FPR", "Score")
	add := func(name string, c schema.CaseCounts) {
		t.Add(name, markup.Count(c.TruePositives), markup.Count(c.FalseNegatives), markup.Count(c.TrueNegatives), markup.Count(c.FalsePositives),
			markup.Optional(rate, c.TPR), markup.Optional(rate, c.FPR), markup.Optional(rate, c.Score))
	}
	byCategory := map[string][]schema.CategoryScore{}
	for _, row := range rows {
		byCategory[row.Category] = append(byCategory[row.Category], row)
	}
	for _, name := range column.Distinct(rows, func(row schema.CategoryScore) string { return row.Category }) {
		add(name, MeanCases(byCategory[name], len(byCategory[name])))
	}
	add("Overall", total.CaseCounts)
	return t
}
