package ethibench

import "assay/schema"

// Result is a subset's scores in one replicate.
type Result struct {
	schema.Scores
	schema.Basis
	Subset string `json:"subset_name"`
}

// MeanResult is a scope's scores, averaged over replicates or runs.
type MeanResult struct {
	schema.Scores
	schema.Spread
	schema.Basis
	Subset string `json:"subset_name,omitempty"`
}

// MeanResultOf returns a scope's result. An overall has no subset's name.
func MeanResultOf(scope string, scores schema.Scores, spread schema.Spread, basis schema.Basis) MeanResult {
	if schema.IsOverall(scope) {
		scope = ""
	}
	return MeanResult{scores, spread, basis, scope}
}

// MeanSpend is the mean and spread of what was spent. What is unknown is absent.
type MeanSpend struct {
	schema.Spend
	schema.SpendSpread
}

// CostSummary is metrics_summary.json.
type CostSummary struct {
	MeanSpend
	PerTarget     map[string]MeanSpend `json:"per_target"`
	CostPerTarget *float64             `json:"cost_per_target,omitempty"`
	CostPerTP     *float64             `json:"cost_per_tp,omitempty"`
	Runs          int64                `json:"n_runs"`
}

// CostSummaryOf joins an experiment's costs and its targets'.
func CostSummaryOf(total schema.ExperimentCost, targets []schema.TargetCost) CostSummary {
	summary := CostSummary{MeanSpend{total.Spend, total.SpendSpread}, map[string]MeanSpend{}, total.CostPerTarget, total.CostPerTP, total.Runs}
	for _, target := range targets {
		summary.PerTarget[target.Target] = MeanSpend{target.Spend, target.SpendSpread}
	}
	return summary
}
