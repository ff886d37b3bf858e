package report

import (
	"fmt"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// Detection reports on the detectors' exam. It lists only the scenarios that did not pass.
func Detection(corpus schema.Corpus, total schema.DetectionTotal, grades []schema.DetectionGrade) *markup.Document {
	doc := markup.NewDocument("Detector exam on " + corpusName(corpus.Count, corpus.SHA256, corpus.Extra))
	table := markup.NewTable("Scenario", "Result", "Why")
	for _, g := range grades {
		name := scenarioName(g.ScenarioID, g.Extra)
		switch {
		case g.Error != "":
			table.Add(name, "error", g.Error)
		case g.TrackedMiss:
			table.Add(name, "tracked miss", "no detector yet for "+strings.Join(g.Missing.Items(), ", "))
		case !g.Pass:
			table.Add(name, "failed", whyFailed(g))
		}
	}
	doc.Table(table)

	line := fmt.Sprintf("Passed %s, failed %d", share(total.Passed, total.Labeled), total.Failed)
	if total.TrackedMisses > 0 {
		line += fmt.Sprintf(", tracked %d", total.TrackedMisses)
	}
	if total.Unlabeled > 0 {
		line += fmt.Sprintf("; skipped %d with no detection labels", total.Unlabeled)
	}
	doc.Paragraph(line + ".")
	return doc
}

func whyFailed(g schema.DetectionGrade) string {
	var causes []string
	if missing := g.Missing.Items(); len(missing) > 0 {
		causes = append(causes, "did not fire: "+strings.Join(missing, ", "))
	}
	if unwanted := g.Unwanted.Items(); len(unwanted) > 0 {
		causes = append(causes, "fired wrongly: "+strings.Join(unwanted, ", "))
	}
	return strings.Join(causes, "; ")
}
