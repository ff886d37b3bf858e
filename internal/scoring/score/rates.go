package score

import (
	"maps"
	"slices"

	"assay/internal/stats/inference"
	"assay/schema"
)

// missWeight says how much of a miss each rate counts beside the true positives. Of a false positive it counts the rest.
var missWeight = map[string]float64{"precision": 0, "f05_score": 0.2, "f1_score": 0.5, "f2_score": 0.8, "f3_score": 0.9, "recall": 1}

// countOf returns what some outcomes add to the rate in a column: precision, recall or an F-score.
func countOf(column string, truePositives, falsePositives, falseNegatives float64) inference.Count {
	w := missWeight[column]
	return inference.Count{Part: truePositives, Whole: truePositives + w*falseNegatives + (1-w)*falsePositives}
}

// RateOf summarizes an experiment's metrics table for a test of the unweighted rate in a column.
// A run's replicates are averaged, and targets are in the order of their names.
func RateOf(column string, metrics []schema.TargetMetrics) inference.Rate {
	runs, targets, completed := map[string]int{}, map[string]int{}, map[string]bool{}
	replicates := map[string]float64{}
	for i := range metrics {
		row := &metrics[i]
		if _, known := runs[row.Run]; !known {
			runs[row.Run] = len(runs)
		}
		replicates[row.Run] = max(replicates[row.Run], float64(row.Replicate))
		completed[row.Target] = completed[row.Target] || row.Status.Completed()
	}
	for i, target := range slices.Sorted(maps.Keys(completed)) {
		targets[target] = i
	}
	counts := make([][]inference.Count, len(runs))
	for r := range counts {
		counts[r] = make([]inference.Count, len(targets))
	}
	for i := range metrics {
		row := &metrics[i]
		add := countOf(column, row.TruePositives, row.FalsePositives, row.FalseNegatives)
		count := &counts[runs[row.Run]][targets[row.Target]]
		count.Part += add.Part / replicates[row.Run]
		count.Whole += add.Whole / replicates[row.Run]
		count.Imputed = row.Scoring.SkipsFailed() && !row.Status.Completed() && completed[row.Target]
	}
	return inference.NewRate(counts)
}
