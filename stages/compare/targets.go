package compare

import (
	"assay/internal/scoring/score"
	"assay/schema"
)

// targetStandings has the targets of each of the ranked experiments.
func targetStandings(ranked []*experiment) (rows []schema.TargetStanding) {
	for _, e := range ranked {
		var targets []string
		metrics, costs := map[string][]schema.TargetMetrics{}, map[string]schema.TargetCost{}
		for _, row := range e.metrics {
			if metrics[row.Target] == nil {
				targets = append(targets, row.Target)
			}
			metrics[row.Target] = append(metrics[row.Target], row)
		}
		for _, row := range e.targetCosts {
			costs[row.Target] = row
		}
		for _, target := range targets {
			row := overRuns(metrics[target])
			row.TotalCost, row.TotalCostStd = costs[target].TotalCost, costs[target].TotalCostStd
			rows = append(rows, row)
		}
	}
	return rows
}

// overRuns averages one target's metrics over each run's replicates, and then over the runs.
func overRuns(metrics []schema.TargetMetrics) schema.TargetStanding {
	first := metrics[0]
	row := schema.TargetStanding{Experiment: first.Experiment, Subset: first.Subset, Target: first.Target}
	row.Basis, row.Undecided = first.Basis, 0

	var runs []string
	replicates := map[string][]schema.Scores{}
	for _, m := range metrics {
		if replicates[m.Run] == nil {
			runs = append(runs, m.Run)
			if !m.Status.Completed() {
				row.MissingRuns++
			}
		}
		replicates[m.Run] = append(replicates[m.Run], m.Scores)
		row.Undecided += m.Undecided
	}
	means := make([]schema.Scores, len(runs))
	for i, run := range runs {
		means[i], _ = score.Summarize(replicates[run])
	}
	row.Scores, row.Spread = score.Summarize(means)
	return row
}
