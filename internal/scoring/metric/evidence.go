package metric

// Evidence returns the filter, as a name and a value, under which an experiment's page lists the findings and
// misses that a metric is made of. It is nil for a metric that counts something else, such as CWEs.
func (m Metric) Evidence() []string {
	switch m.Column {
	case "true_positives", "severity_score":
		return []string{"show", "tp"}
	case "false_positives":
		return []string{"show", "fp"}
	case "false_negatives":
		return []string{"show", "missed,elsewhere"}
	case "matched_elsewhere":
		return []string{"show", "elsewhere"}
	case "duplicates":
		return []string{"show", "duplicate"}
	case "precision":
		return []string{"show", "tp,fp"}
	case "recall":
		return []string{"show", "tp,missed,elsewhere"}
	case "f1_score", "f05_score":
		return []string{"show", "tp,fp,missed,elsewhere"}
	case "strict_true_positives", "strict_recall", "strict_f1":
		return []string{"strict", "yes"}
	}
	return nil
}

// F1Meaning explains the leading metric, once on each page.
const F1Meaning = "F1 is the harmonic mean of precision (the share of a tool's distinct findings that are true) and recall " +
	"(the share of known vulnerabilities that it found), so it is high only when both are."
