package report

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/internal/stats/inference"
	"assay/schema"
)

// Comparison is the tables of a comparison of exams.
type Comparison struct {
	Pairs []schema.ExamPair
	Flips []schema.ScenarioFlip
}

// TestNote says what a comparison's rates and p are.
const TestNote = "Pass rates are means over passes. p is from an exact sign test, paired by scenario, on those that one exam passes more often than the other. Holm's method corrects it for the number of pairs."

// Brief is the report for the terminal.
func (c Comparison) Brief() *markup.Document { return c.Document(nil, shownRows) }

// Document lists that many flips, and ends with the conclusions.
func (c Comparison) Document(caveats []string, flips int) *markup.Document {
	doc := markup.NewDocument("Exams compared by scenario")
	for _, caveat := range caveats {
		doc.Quote(caveat)
	}
	table := markup.NewTable("Scenario", "Expected", "A", "A passes", "B", "B passes", "Flip")
	for _, f := range c.Flips {
		table.Add(f.ScenarioID, markup.Shorten(f.Expected, 60), f.ExperimentA, rate(f.PassRateA), f.ExperimentB, rate(f.PassRateB), FlipWords(f))
	}
	brief(doc, table, flips, "summary.md")
	doc.Paragraph(TestNote)
	var conclusions []string
	for _, pair := range c.Pairs {
		conclusions = append(conclusions, Conclusion(pair))
	}
	doc.List(conclusions)
	return doc
}

// FlipWords says how a scenario differs.
func FlipWords(f schema.ScenarioFlip) string {
	return map[schema.Flip]string{
		schema.FlipBetterA: "better in " + f.ExperimentA, schema.FlipBetterB: "better in " + f.ExperimentB,
		schema.FlipOnlyA: "only in " + f.ExperimentA, schema.FlipOnlyB: "only in " + f.ExperimentB,
		schema.FlipError: "left out for an error", schema.FlipRelabelled: "left out, as its label changed",
	}[f.Flip]
}

// Conclusion is a pair's result in words.
func Conclusion(p schema.ExamPair) string {
	if p.PHolm == nil {
		return fmt.Sprintf("%s and %s share no scenario to compare.", p.ExperimentA, p.ExperimentB)
	}
	if p.BetterA+p.BetterB == 0 {
		return fmt.Sprintf("%s and %s agree on all of %s.", p.ExperimentA, p.ExperimentB, markup.Plural(p.Scenarios, "scenario"))
	}
	if p.BetterB > p.BetterA {
		p.ExperimentA, p.ExperimentB = p.ExperimentB, p.ExperimentA
		p.BetterA, p.BetterB = p.BetterB, p.BetterA
		p.PassRateA, p.PassRateB = p.PassRateB, p.PassRateA
	}
	verdict := "that could be chance"
	if *p.PHolm < inference.Alpha {
		verdict = "that is more than chance"
	}
	return fmt.Sprintf("Of %s, %s (%s) does better on %d and %s (%s) on %d: %s (p: %s).", markup.Plural(p.Scenarios, "scenario"),
		p.ExperimentA, rate(p.PassRateA), p.BetterA, p.ExperimentB, rate(p.PassRateB), p.BetterB, verdict, markup.PValue(*p.PHolm))
}
