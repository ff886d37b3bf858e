package audit

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/schema"
)

// Figure is a rate as the judge has it, and corrected.
type Figure struct {
	Title                        string
	Judged, Corrected, Low, High float64
}

// Figures lists what an audit corrects.
func Figures(judged schema.Scores, c schema.CorrectedScore) []Figure {
	return []Figure{
		{"F1", judged.F1, c.F1, c.F1Low, c.F1High},
		{"Precision", judged.Precision, c.Precision, c.PrecisionLow, c.PrecisionHigh},
		{"Recall", judged.Recall, c.Recall, c.RecallLow, c.RecallHigh},
	}
}

// Interval words the bounds.
func (f Figure) Interval() string { return markup.Percent(f.Low) + " to " + markup.Percent(f.High) }

// fewLabels is the smallest sample whose intervals the simulations check.
const fewLabels = 30

// Basis says what the corrected figures rest on, and what their intervals mean.
func Basis(c schema.CorrectedScore) string {
	if c.Labels == c.Findings {
		return fmt.Sprintf("Every finding is labelled, %d of %d otherwise than by the judge, so these are the scores under the labels.", c.Differing, c.Labels)
	}
	text := fmt.Sprintf("%d of %s were drawn at random and labelled, %d of them otherwise than by the judge. "+
		"The intervals are for these runs with every finding labelled, and not for another run.", c.Labels, markup.Plural(c.Findings, "finding"), c.Differing)
	if c.Labels < fewLabels {
		text += fmt.Sprintf(" With fewer than %d labels they may be too narrow.", fewLabels)
	}
	return text
}
