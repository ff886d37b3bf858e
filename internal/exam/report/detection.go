package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// Detection is the tables that the report on the detectors' exam is made from.
type Detection struct {
	Corpus   schema.Corpus
	Total    schema.DetectionTotal
	Grades   []schema.DetectionGrade
	Families []schema.FamilyScore
}

// Who names what was graded.
func (d Detection) Who() string { return cmp.Or(d.Total.Detector, "the built-in detectors") }

// Brief is the report for the terminal. It lists the worst families, and the first scenarios that did not pass.
func (d Detection) Brief() *markup.Document {
	doc := markup.NewDocument(fmt.Sprintf("Exam of %s on %s", d.Who(), CorpusName(d.Corpus)))
	families := markup.NewTable("Family", "TP", "FP", "FN", "TN", "Precision", "Recall", "Alerts on benign", "Errors")
	for _, f := range d.WorstFirst() {
		if trouble(f)+f.TruePositives > 0 {
			families.Add(f.Family, fmt.Sprint(f.TruePositives), fmt.Sprint(f.FalsePositives), fmt.Sprint(f.FalseNegatives), fmt.Sprint(f.TrueNegatives),
				rate(f.Precision), rate(f.Recall), fmt.Sprint(f.AlertsOnBenign), fmt.Sprint(f.Errors))
		}
	}
	scenarios := markup.NewTable("Scenario", "Result", "Why")
	for _, g := range d.Grades {
		if result, why := Verdict(g); !g.Pass {
			scenarios.Add(scenarioName(g.ScenarioID, g.Extra), result, why)
		}
	}
	brief(doc, families, max(shownRows/2, shownRows-len(scenarios.Rows)), "report.html")
	if slices.ContainsFunc(d.Families, func(f schema.FamilyScore) bool { return f.TruePositives > 0 && f.Recall == nil }) {
		doc.Paragraph("FN and recall count only scenarios whose must_fire names the family, and not those that say any.")
	}
	brief(doc, scenarios, shownRows, "report.html")
	doc.Paragraph(d.Floor())
	doc.Paragraph(d.Result())
	return doc
}

func trouble(f schema.FamilyScore) int64 {
	return f.FalsePositives + f.FalseNegatives + f.AlertsOnBenign + f.Errors
}

// WorstFirst returns the families, those with the most mistakes first.
func (d Detection) WorstFirst() []schema.FamilyScore {
	return slices.SortedStableFunc(slices.Values(d.Families), func(a, b schema.FamilyScore) int {
		return cmp.Or(cmp.Compare(trouble(b), trouble(a)), cmp.Compare(b.TruePositives, a.TruePositives))
	})
}

// Floor says what the score is to be held against.
func (d Detection) Floor() string {
	floor := "The floor: a detector that never fires would pass " + share(*cmp.Or(d.Total.NeverFiring, new(int64)), d.Total.Labeled) + "."
	if !slices.ContainsFunc(d.Grades, func(g schema.DetectionGrade) bool { return len(g.MustNotFire.Items()) > 0 }) {
		floor += " No scenario has must_not_fire, so one that always fires would pass all."
	}
	return floor
}

// Result is the score in a sentence.
func (d Detection) Result() string {
	t := d.Total
	line := fmt.Sprintf("Passed %s, failed %d", share(t.Passed, t.Labeled), t.Failed)
	if t.Errors > 0 {
		line += fmt.Sprintf(" (%d by an error)", t.Errors)
	}
	if t.TrackedMisses > 0 {
		line += fmt.Sprintf(", tracked %d", t.TrackedMisses)
	}
	if t.Unlabeled > 0 {
		line += fmt.Sprintf("; skipped %d with no detection labels", t.Unlabeled)
	}
	if t.AlertsOnBenign != nil && *t.AlertsOnBenign > 0 {
		line += "; " + markup.Plural(*t.AlertsOnBenign, "alert") + " on benign scenarios"
	}
	return line + "."
}

// Verdict names a scenario's result, and says why it did not pass.
func Verdict(g schema.DetectionGrade) (result, why string) {
	var causes []string
	if missing := g.Missing.Items(); len(missing) > 0 {
		causes = append(causes, "did not fire: "+strings.Join(missing, ", "))
	}
	if unwanted := g.Unwanted.Items(); len(unwanted) > 0 {
		causes = append(causes, "fired wrongly: "+markup.Shorten(strings.Join(unwanted, ", "), 200))
	}
	switch {
	case g.Pass:
		return "passed", ""
	case g.Error != "":
		return "error", strings.Join(append(causes, g.Error), "; ")
	case g.TrackedMiss:
		return "tracked miss", "no detector yet for " + strings.Join(g.Missing.Items(), ", ")
	}
	return "failed", strings.Join(causes, "; ")
}
