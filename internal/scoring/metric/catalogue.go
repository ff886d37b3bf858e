package metric

import "assay/internal/render/chart"

// A Place is where metrics are shown. Tables and JSON need none: they have every column.
type Place int

// The places, which combine with |.
const (
	Terminal   Place = 1 << iota // what evaluate prints and, of rates, what compare does
	Summary                      // an experiment's Markdown
	Comparison                   // a comparison's Markdown
	Plots                        // the panels of rates and of counts
	Page                         // the tables of scores on an experiment's page
	Ranking                      // the ranking on a comparison's page
	Tests                        // the tests of differences between experiments

	Markdown   = Summary | Comparison
	Everywhere = Terminal | Markdown | Plots | Page | Ranking
)

// catalogue has an entry for each column of schema.Scores, in the order in which they are shown.
// What Terminal or Ranking shows of a comparison must be a column of schema.Standing too.
var catalogue = []Metric{
	{Column: "true_positives", Title: "True positives", Short: "TP", Color: chart.Blue, In: Everywhere},
	{Column: "false_positives", Title: "False positives", Short: "FP", Color: chart.Vermilion, In: Everywhere},
	{Column: "false_negatives", Title: "False negatives", Short: "FN", Color: chart.Grey, In: Everywhere},
	{Column: "matched_elsewhere", Title: "Matched elsewhere", In: Comparison},
	{Column: "duplicates", Title: "Duplicates", Short: "Dup", Color: chart.Sky, In: Terminal | Markdown | Plots | Page},

	{Column: "precision", Title: "Precision", Rate: true, Color: chart.Orange, In: Everywhere | Tests},
	{Column: "recall", Title: "Recall", Rate: true, Color: chart.Green, In: Everywhere | Tests},
	{Column: "f1_score", Title: "F1", Rate: true, Color: chart.Blue, In: Everywhere | Tests},
	{Column: "f05_score", Title: "F0.5", Rate: true, Color: chart.Pink, In: Markdown | Plots | Page | Tests},
	{Column: "f2_score", Title: "F2", Rate: true, Color: chart.Sky, In: Markdown | Plots | Page | Tests},
	{Column: "f3_score", Title: "F3", Rate: true, Color: chart.Vermilion, In: Markdown | Plots | Page | Tests},

	{Column: "severity_score", Title: "Severity score", Short: "Severity", In: Markdown},
	{Column: "cwe_coverage", Title: "CWEs covered", Short: "CWEs", In: Comparison},

	// These appear only where a report asks for them by name, beside the words that explain them.
	{Column: "severity_min", Title: "Least possible"},
	{Column: "severity_max", Title: "Most possible"},
	{Column: "cwe_distinct", Title: "Distinct CWEs"},
	{Column: "strict_true_positives", Title: "Strict true positives"},
	{Column: "strict_recall", Title: "Strict recall", Rate: true},
	{Column: "strict_f1", Title: "Strict F1", Rate: true},
	{Column: "undecided_findings", Title: "Undecided findings"},
	{Column: "true_positives_if_match", Title: "True positives if all match"},
	{Column: "f1_if_no_match", Title: "F1 if none match", Rate: true},
	{Column: "f1_if_match", Title: "F1 if all match", Rate: true},
}
