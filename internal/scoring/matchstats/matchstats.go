// Package matchstats counts how often truth entries were matched, in the shape of EthiBench's statistics.json.
package matchstats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"assay/internal/stats/column"
	"assay/schema"
)

// Statistics describes one experiment with its runs pooled, or the mean of several.
type Statistics struct {
	Entries   int               `json:"total_gt"`
	Subsets   int               `json:"total_subsets"`
	PerSubset map[string]Subset `json:"per_subset"`
	Unmatched []string          `json:"unmatched_gt_ids"` // matched by no finding at all
}

// Subset holds a subset's figures, to two decimals.
type Subset struct {
	Entries      float64 `json:"total_gt"`
	Matched      float64 `json:"matched_gt"`
	Unmatched    float64 `json:"unmatched_gt"`
	MeanFindings float64 `json:"findings_per_gt_avg"`
	MostFindings float64 `json:"findings_per_gt_max"`
	FewFindings  float64 `json:"findings_per_gt_min"`
}

// Of counts the rows of experiments that were scored on the same truth, and averages over the experiments.
func Of(subsets []string, experiments ...[]schema.EntryMatched) Statistics {
	var ids []string
	entries := map[string][]string{} // by subset
	total := map[string]int64{}
	findings := make([]map[string]float64, len(experiments))
	for e, rows := range experiments {
		findings[e] = map[string]float64{}
		for _, row := range rows {
			if _, known := total[row.TruthID]; !known {
				ids, entries[row.Subset] = append(ids, row.TruthID), append(entries[row.Subset], row.TruthID)
			}
			total[row.TruthID] += row.Findings
			findings[e][row.TruthID] += float64(row.Findings)
		}
	}
	s := Statistics{Entries: len(ids), PerSubset: map[string]Subset{}}
	for _, subset := range subsets {
		s.PerSubset[subset] = meanOver(findings, entries[subset])
	}
	s.Subsets = len(s.PerSubset)
	s.Unmatched = slices.DeleteFunc(ids, func(id string) bool { return total[id] > 0 })
	return s
}

func meanOver(experiments []map[string]float64, entries []string) Subset {
	if len(entries) == 0 {
		return Subset{}
	}
	var matched, mean, most, fewest float64
	counts := make([]float64, len(entries))
	for _, findings := range experiments {
		for i, id := range entries {
			counts[i] = findings[id]
			matched += min(1, counts[i])
		}
		mean += floats.Sum(counts) / float64(len(entries))
		most, fewest = most+slices.Max(counts), fewest+slices.Min(counts)
	}
	n := float64(len(experiments))
	average := func(sum float64) float64 { return math.RoundToEven(100*sum/n) / 100 }
	return Subset{
		Entries: float64(len(entries)), Matched: average(matched), Unmatched: average(n*float64(len(entries)) - matched),
		MeanFindings: average(mean), MostFindings: average(most), FewFindings: average(fewest),
	}
}

// Subsets returns the names of the targets' subsets. Those without entries have statistics too.
func Subsets(targets []schema.Target) []string {
	return column.Distinct(targets, func(t schema.Target) string { return t.Subset })
}
