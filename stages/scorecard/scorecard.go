// Package scorecard scores a tool on truth that has traps, as the OWASP Benchmark does.
package scorecard

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage counts, per category, the real cases found and the traps hit. Targets with no trap take no part.
var Stage = stage.Stage{
	Name:    "scorecard",
	Version: 3,
	Summary: "Count real cases found and traps hit, per category",
	Inputs: []stage.Port{
		stage.Table(schema.Truth), stage.Table(schema.Targets), stage.Table(schema.Judgings),
		stage.Table(schema.Verdicts), stage.Table(schema.Assignments),
	},
	Outputs: []stage.Port{stage.Table(schema.Scorecard), stage.Table(schema.ScorecardSummary)},
	Run:     run,
}

// occasion is a truth entry in a run and replicate.
type occasion struct {
	run       string
	replicate int64
	truthID   string
}

func run(_ context.Context, job *stage.Job) error {
	var rows []schema.CategoryScore
	var totals []schema.ScorecardTotal
	if categories := categoriesOf(stage.Read(job, schema.Truth)); len(categories) > 0 {
		rows, totals = scoreCases(job, categories)
	}
	stage.Write(job, schema.Scorecard, rows)
	stage.Write(job, schema.ScorecardSummary, totals)
	return nil
}

func categoriesOf(truth []schema.TruthEntry) map[string][]schema.TruthEntry {
	hasTraps := map[string]bool{}
	for _, entry := range truth {
		hasTraps[entry.Target] = hasTraps[entry.Target] || !entry.IsVulnerable
	}
	categories := map[string][]schema.TruthEntry{}
	for _, entry := range truth {
		if category := cmp.Or(entry.Category, entry.CWE, "uncategorised"); hasTraps[entry.Target] {
			categories[category] = append(categories[category], entry)
		}
	}
	return categories
}

func scoreCases(job *stage.Job, categories map[string][]schema.TruthEntry) ([]schema.CategoryScore, []schema.ScorecardTotal) {
	assigned, matched, open := map[occasion]bool{}, map[occasion]bool{}, map[occasion]int64{}
	stage.Scan(job, schema.Assignments, func(row schema.Assignment) error {
		assigned[occasion{row.Run, row.Replicate, row.TruthID}] = row.Outcome == schema.OutcomeTP
		return nil
	})
	stage.Scan(job, schema.Verdicts, func(row schema.Verdict) error {
		if key := (occasion{row.Run, row.Replicate, row.TruthID}); row.Verdict == schema.Match {
			matched[key] = true
		} else {
			open[key]++
		}
		return nil
	})
	judgings := stage.Read(job, schema.Judgings)
	basis := score.BasisOf(stage.Read(job, schema.Targets), judgings)

	total, cards := schema.ScorecardTotal{Basis: basis}, 0
	var rows []schema.CategoryScore
	for _, judging := range judgings {
		for replicate := int64(1); replicate <= judging.Replicates; replicate++ {
			cards++
			for _, category := range slices.Sorted(maps.Keys(categories)) {
				row := schema.CategoryScore{Run: judging.Run, Replicate: replicate, Category: category, Basis: basis}
				for _, entry := range categories[category] {
					key := occasion{judging.Run, replicate, entry.TruthID}
					row.Undecided += open[key]
					switch {
					case entry.IsVulnerable && assigned[key]:
						row.TruePositives++
					case entry.IsVulnerable:
						row.FalseNegatives++
					case matched[key]:
						row.FalsePositives++
					default:
						row.TrueNegatives++
					}
				}
				score.SetCaseRates(&row.CaseCounts)
				rows, total.Undecided = append(rows, row), total.Undecided+row.Undecided
			}
		}
	}
	total.CaseCounts = score.MeanCases(rows, cards)
	return rows, []schema.ScorecardTotal{total}
}
