package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/judge/solved"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

func (r results) markdown() []byte {
	overall := score.Overall(r.summary)
	doc := markup.NewDocument("Evaluation Summary")
	intro := fmt.Sprintf("Judge: %s. %s, %s. Truth digest: `%.12s`.",
		markup.Markdown(overall.Judge), markup.Plural(overall.Runs, "run"), markup.Plural(r.judgings[0].Replicates, "replicate"), overall.TruthDigest)
	if overall.Scoring != "" {
		intro += " Scoring: `" + overall.Scoring.Words() + "`."
	}
	if r.pooled() {
		intro += "\nFigures are means over runs; ± is their standard deviation."
	}
	doc.Raw(intro)
	doc.Paragraph(floor.Of(overall, stage.Read(r.job, schema.GuessFloor)).String())
	for _, note := range score.Caveats(overall, r.cost, r.judgings) {
		doc.Quote(note)
	}

	if overall.Judge != solved.Name {
		r.addScores(doc)
	}
	doc.Section("Solved Targets", score.PassTable(stage.Read(r.job, schema.Repeats)))
	if slices.ContainsFunc(r.targets, func(t schema.TargetCost) bool { return t.Spend != schema.Spend{} }) {
		doc.Raw("## Cost & Token Metrics") // Heading would escape the ampersand
		doc.Table(costTable(r.cost))
		doc.Section("Per-Target Metrics", targetTable(r.targets))
	}
	for i, plot := range r.job.Files("plots") {
		if i == 0 {
			doc.Heading(2, "Plots")
		}
		doc.Image(strings.TrimSuffix(path.Base(plot.Name), ".png"), plot.Name)
	}
	return []byte(doc.Markdown())
}

func (r results) addScores(doc *markup.Document) {
	for _, row := range r.summary {
		if schema.IsOverall(row.Scope) {
			doc.Section("Overall ("+row.Scope+")", overallTable(row))
		}
	}
	doc.Section("Per-Subset Results", subsetTable(score.Subsets(r.summary)))
	if totals := stage.Read(r.job, schema.ScorecardSummary); len(totals) > 0 {
		doc.Section("Scorecard", score.ScorecardTable(stage.Read(r.job, schema.Scorecard), totals[0]))
	}
	if r.pooled() {
		doc.Section("All Runs Pooled", subsetTable(append(score.Subsets(r.cumulative), score.Overall(r.cumulative))))
		doc.Section("Overlap Between Runs", overlapTable(r.overlap))
	}
}

func percent(rate float64) string { return markup.Fixed(2)(100*rate) + "%" }

func scopeName(scope string) string {
	if schema.IsHeadline(scope) {
		return "Overall"
	}
	return scope
}

func overallTable(row schema.ScopeScore) *markup.Table {
	t := markup.NewTable("Metric", "Value")
	for _, m := range metric.Rates(metric.Summary) {
		mean, std := m.MeanStd(&row.Scores, &row.Spread)
		t.Add(m.Title, markup.MeanStd(percent, mean, std))
	}
	t.Add("Severity Score", markup.MeanStd(markup.Count, row.Severity, row.SeverityStd))
	if schema.IsHeadline(row.Scope) {
		t.Add("Severity, over all largest assignments", markup.Count(row.SeverityMin)+" to "+markup.Count(row.SeverityMax))
		t.Add("Strict F1, which repeated findings cannot lift", markup.MeanStd(percent, row.StrictF1, row.StrictF1Std))
		t.Add("Distinct CWEs", markup.MeanStd(markup.Count, row.CWEDistinct, row.CWEDistinctStd))
		t.Add("Missed outright", markup.Count(row.FalseNegatives-row.MatchedElsewhere))
		t.Add("Missed, though matched by a finding assigned elsewhere", markup.Count(row.MatchedElsewhere))
	}
	return t
}

func subsetTable(rows []schema.ScopeScore) *markup.Table {
	lead := metric.Lead(rows...)
	t := lead.Table(metric.Summary, "Subset")
	for _, row := range rows {
		t.Add(lead.Cells(metric.Summary, row, scopeName(row.Scope))...)
	}
	return t
}

func overlapTable(rows []schema.ScopeOverlap) *markup.Table {
	t := markup.NewTable("Subset", "Mean Jaccard", "Found by all", "By some", "By one", "By none")
	for _, row := range rows {
		t.Add(scopeName(row.Scope), markup.Optional(markup.Fixed(2), row.MeanJaccard),
			fmt.Sprint(row.FoundByAll), fmt.Sprint(row.FoundBySome), fmt.Sprint(row.FoundByOne), fmt.Sprint(row.FoundByNone))
	}
	return t
}

func costTable(c schema.ExperimentCost) *markup.Table {
	t := markup.NewTable("Metric", "Value")
	t.Add("Total Cost", markup.OptionalMeanStd(markup.Money, c.TotalCost, c.TotalCostStd))
	t.Add("Input Cost", markup.Optional(markup.Money, c.InputCost))
	t.Add("Output Cost", markup.Optional(markup.Money, c.OutputCost))
	t.Add("Input Tokens", markup.Optional(markup.Count, c.InputTokens))
	t.Add("Output Tokens", markup.Optional(markup.Count, c.OutputTokens))
	t.Add("Total Tokens", markup.Optional(markup.Count, c.TotalTokens))
	t.Add("Duration", markup.Optional(markup.Duration, c.DurationSeconds))
	t.Add("Cost / Hour", markup.Optional(markup.Money, c.CostPerHour))
	t.Add("Cost / Target", markup.Optional(markup.Money, c.CostPerTarget))
	t.Add("Cost / TP", markup.Optional(markup.Money, c.CostPerTP))
	t.Add("Runs", fmt.Sprint(c.Runs))
	return t
}

func targetTable(rows []schema.TargetCost) *markup.Table {
	t := markup.NewTable("Target", "Cost", "Tokens", "Duration")
	for _, row := range rows {
		t.Add(row.Target, markup.Optional(markup.Money, row.TotalCost), markup.Optional(markup.Count, row.TotalTokens), markup.Optional(markup.Duration, row.DurationSeconds))
	}
	return t
}
