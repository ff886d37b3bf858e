package metric

import "assay/schema"

// Evidence returns the filter, as a name and a value, under which an experiment's page lists the findings and
// misses that a metric is made of. It is nil for a metric that counts something else, such as CWEs.
func (m Metric) Evidence(scoring schema.Scoring) []string {
	wrong := "fp"
	if scoring.CountsDuplicates() {
		wrong = "duplicate,fp"
	}
	switch m.Column {
	case "true_positives", "severity_score":
		return []string{"show", "tp"}
	case "false_positives":
		return []string{"show", wrong}
	case "false_negatives":
		return []string{"show", "missed,elsewhere"}
	case "matched_elsewhere":
		return []string{"show", "elsewhere"}
	case "duplicates":
		return []string{"show", "duplicate"}
	case "precision":
		return []string{"show", "tp," + wrong}
	case "recall":
		return []string{"show", "tp,missed,elsewhere"}
	case "f1_score", "f05_score", "f2_score", "f3_score":
		return []string{"show", "tp," + wrong + ",missed,elsewhere"}
	case "strict_true_positives", "strict_recall", "strict_f1":
		return []string{"strict", "yes"}
	}
	return nil
}

// Meaning explains a rate that can lead a page, and precision and recall with it.
func (m Metric) Meaning() string {
	const precision, recall = "the share of a tool's findings that are true", "the share of known vulnerabilities that it found"
	both := m.Title + " is the harmonic mean of precision (" + precision + ") and recall (" + recall + ")"
	switch m.Column {
	case "f1_score":
		return both + ", so it is high only when both are."
	case "f05_score":
		return both + ", weighted towards precision."
	case "f2_score", "f3_score":
		return both + ", weighted towards recall."
	}
	return "Precision is " + precision + ", and recall " + recall + "."
}
