package schema

import "time"

// The tables that rest on what experiments say they are.
var (
	Factors = Table[Factor]{"factors"}
	Groups  = Table[Group]{"groups"}
	Trend   = Table[TrendPoint]{"trend"}
)

// Factor is a key of an experiment's experiment.yaml, with its value as it was written.
type Factor struct {
	Origin
	Name  string `parquet:"name"`
	Value string `parquet:"value,optional"`
}

// Group is the experiments that share a value of the factor that a comparison goes by. Rows are in rank order.
type Group struct {
	Factor      string `parquet:"factor" json:"factor"`
	Value       string `parquet:"value" json:"value"`
	Rank        int64  `parquet:"rank" json:"rank"` // by Adjusted
	Experiments int64  `parquet:"experiments" json:"experiments"`

	// Score is the mean of Metric, the column that ranks. Adjusted is what it would be if the value
	// had been tried in every setting of the other factors: the two are equal in a balanced design.
	Metric   string  `parquet:"metric" json:"metric"`
	Score    float64 `parquet:"score" json:"score"`
	Adjusted float64 `parquet:"adjusted_score" json:"adjusted_score"`

	// Plain means over the experiments. The cost is NULL if that of any is.
	F1        float64  `parquet:"f1_score" json:"f1_score"`
	Precision float64  `parquet:"precision" json:"precision"`
	Recall    float64  `parquet:"recall" json:"recall"`
	TotalCost *float64 `parquet:"total_cost,optional" json:"total_cost"`

	DiffersIn string `parquet:"differs_in,optional" json:"differs_in,omitempty"` // as in Standing, of any of its experiments
}

// TrendPoint is an experiment in its series, with the step from the one before. Rows are by series and date.
type TrendPoint struct {
	Experiment string    `parquet:"experiment" json:"experiment"`
	Series     string    `parquet:"series,optional" json:"series,omitempty"`
	Date       time.Time `parquet:"date,timestamp(microsecond)" json:"date"`
	Runs       int64     `parquet:"n_runs" json:"n_runs"`

	// Score is the mean of Metric, the column that ranks, with its 95% interval: NULL with one run.
	Metric    string   `parquet:"metric" json:"metric"`
	Score     float64  `parquet:"score" json:"score"`
	ScoreLow  *float64 `parquet:"score_low,optional" json:"score_low"`
	ScoreHigh *float64 `parquet:"score_high,optional" json:"score_high"`
	F1        float64  `parquet:"f1_score" json:"f1_score"`
	Precision float64  `parquet:"precision" json:"precision"`
	Recall    float64  `parquet:"recall" json:"recall"`
	TotalCost *float64 `parquet:"total_cost,optional" json:"total_cost"`

	// The step, as in PairTest. All are NULL for the first of a series.
	Previous   string   `parquet:"previous,optional" json:"previous,omitempty"`
	Difference *float64 `parquet:"difference,optional" json:"difference"`
	TestLow    *float64 `parquet:"test_ci_low,optional" json:"test_ci_low"`
	TestHigh   *float64 `parquet:"test_ci_high,optional" json:"test_ci_high"`
	Test       string   `parquet:"test,optional" json:"test,omitempty"`
	Support    Support  `parquet:"support,optional" json:"support,omitempty"`
	Gained     *int64   `parquet:"gained,optional" json:"gained"`
	Lost       *int64   `parquet:"lost,optional" json:"lost"`
	Sentence   string   `parquet:"sentence,optional" json:"sentence,omitempty"`

	DiffersIn string `parquet:"differs_in,optional" json:"differs_in,omitempty"` // as in Standing
	Basis
}
