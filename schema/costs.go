package schema

import "time"

// The tables of what the tools spent, from the finest grain to the coarsest.
var (
	Costs       = Table[Cost]{"costs"}
	RunCosts    = Table[RunCost]{"run_costs"}
	TargetCosts = Table[TargetCost]{"target_costs"}
	CostSummary = Table[ExperimentCost]{"cost_summary"}
)

// Spend is money, tokens and time. What is unknown is nil, never 0.
type Spend struct {
	TotalCost       *float64 `parquet:"total_cost,optional" json:"total_cost,omitempty"`
	InputCost       *float64 `parquet:"input_cost,optional" json:"input_cost,omitempty"`
	OutputCost      *float64 `parquet:"output_cost,optional" json:"output_cost,omitempty"`
	InputTokens     *float64 `parquet:"input_tokens,optional" json:"input_tokens,omitempty"`
	OutputTokens    *float64 `parquet:"output_tokens,optional" json:"output_tokens,omitempty"`
	TotalTokens     *float64 `parquet:"total_tokens,optional" json:"total_tokens,omitempty"`
	DurationSeconds *float64 `parquet:"duration_seconds,optional" json:"duration_seconds,omitempty"`
	CostPerHour     *float64 `parquet:"cost_per_hour,optional" json:"cost_per_hour,omitempty"`
}

// SpendSpread holds the sample standard deviation of each field of Spend, under its name with Std added.
type SpendSpread struct {
	TotalCostStd       *float64 `parquet:"total_cost_std,optional" json:"total_cost_std,omitempty"`
	InputCostStd       *float64 `parquet:"input_cost_std,optional" json:"input_cost_std,omitempty"`
	OutputCostStd      *float64 `parquet:"output_cost_std,optional" json:"output_cost_std,omitempty"`
	InputTokensStd     *float64 `parquet:"input_tokens_std,optional" json:"input_tokens_std,omitempty"`
	OutputTokensStd    *float64 `parquet:"output_tokens_std,optional" json:"output_tokens_std,omitempty"`
	TotalTokensStd     *float64 `parquet:"total_tokens_std,optional" json:"total_tokens_std,omitempty"`
	DurationSecondsStd *float64 `parquet:"duration_seconds_std,optional" json:"duration_seconds_std,omitempty"`
	CostPerHourStd     *float64 `parquet:"cost_per_hour_std,optional" json:"cost_per_hour_std,omitempty"`
}

// Cost is a target in a run. Every attempt has a row, with NULLs where it left no metrics.json.
type Cost struct {
	Origin
	Run    string `parquet:"run"`
	Subset string `parquet:"subset"`
	Target string `parquet:"target"`
	Spend
	StartTime *time.Time `parquet:"start_time,optional,timestamp(microsecond)"`
	EndTime   *time.Time `parquet:"end_time,optional,timestamp(microsecond)"`

	ExitStatus string `parquet:"exit_status,optional"` // as the cost file words it
	Solved     *bool  `parquet:"solved,optional"`      // for a benchmark of flags
}

// RunCost is the sum over a run's targets.
type RunCost struct {
	Origin
	Run string `parquet:"run"`
	Spend
}

// TargetCost is a target's mean and spread over runs.
type TargetCost struct {
	Origin
	Subset string `parquet:"subset"`
	Target string `parquet:"target"`
	Spend
	SpendSpread
}

// ExperimentCost is the mean and spread of the runs' sums.
type ExperimentCost struct {
	Origin
	Spend
	SpendSpread
	CostPerTarget *float64 `parquet:"cost_per_target,optional"`
	CostPerTP     *float64 `parquet:"cost_per_tp,optional"`
	Runs          int64    `parquet:"n_runs"`
	Priced        int64    `parquet:"priced_attempts"`   // targets in runs that gave a total cost
	Unpriced      int64    `parquet:"unpriced_attempts"` // those that ran and gave none
}
