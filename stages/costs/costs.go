// Package costs sums and averages what the tools spent.
package costs

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage sums costs per run, and averages them over runs. It never takes an unknown cost for 0:
// a run with one has no sum, and the means are over the runs that have.
var Stage = stage.Stage{
	Name:    "costs",
	Version: 1,
	Summary: "Sum costs per run, and average them per target and experiment",
	Inputs:  []stage.Port{stage.Table(schema.Costs), stage.Table(schema.Attempts), stage.Table(schema.Summary)},
	Outputs: []stage.Port{stage.Table(schema.RunCosts), stage.Table(schema.TargetCosts), stage.Table(schema.CostSummary)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	costs, attempts, summary := stage.Read(job, schema.Costs), stage.Read(job, schema.Attempts), stage.Read(job, schema.Summary)
	if err := job.Err(); err != nil {
		return err
	}
	missing := map[[2]string]bool{}
	for _, attempt := range attempts {
		missing[[2]string{attempt.Run, attempt.Target}] = attempt.Status == schema.StatusMissing
	}

	var total schema.ExperimentCost
	var runs []schema.RunCost
	var targets []schema.TargetCost
	byRun, byTarget := map[string][]schema.Spend{}, map[string][]schema.Spend{}
	for i, cost := range costs {
		if i == 0 || cost.Run != costs[i-1].Run {
			runs = append(runs, schema.RunCost{Run: cost.Run})
		}
		// A target that left nothing at all was not run, and cost nothing.
		if missing[[2]string{cost.Run, cost.Target}] && cost.Spend == (schema.Spend{}) {
			continue
		}
		if byTarget[cost.Target] == nil {
			targets = append(targets, schema.TargetCost{Subset: cost.Subset, Target: cost.Target})
		}
		if cost.TotalCost == nil {
			total.Unpriced++
		} else {
			total.Priced++
		}
		byRun[cost.Run], byTarget[cost.Target] = append(byRun[cost.Run], cost.Spend), append(byTarget[cost.Target], cost.Spend)
	}
	var sums []schema.Spend
	for i := range runs {
		runs[i].Spend = score.SumSpend(byRun[runs[i].Run])
		sums = append(sums, runs[i].Spend)
	}
	for i := range targets {
		targets[i].Spend, targets[i].SpendSpread = score.SummarizeSpend(byTarget[targets[i].Target])
	}

	total.Spend, total.SpendSpread = score.SummarizeSpend(sums)
	total.Runs, total.CostPerTarget = int64(len(runs)), per(total.TotalCost, float64(len(targets)))
	total.CostPerTP = per(total.TotalCost, score.Overall(summary).TruePositives)
	stage.Write(job, schema.RunCosts, runs)
	stage.Write(job, schema.TargetCosts, targets)
	stage.Write(job, schema.CostSummary, []schema.ExperimentCost{total})
	return nil
}

func per(cost *float64, count float64) *float64 {
	if cost == nil || count == 0 {
		return nil
	}
	return new(*cost / count)
}
