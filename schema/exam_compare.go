package schema

// The tables of a comparison of exams.
var (
	ExamPairs     = Table[ExamPair]{"exam_pairs"}
	ScenarioFlips = Table[ScenarioFlip]{"scenario_flips"}
)

// ExamPair tests two exams on the scenarios that both have graded, under the same label.
type ExamPair struct {
	Origin      `json:"-"`
	ExperimentA string   `parquet:"experiment_a" json:"experiment_a"`
	ExperimentB string   `parquet:"experiment_b" json:"experiment_b"`
	Scenarios   int64    `parquet:"scenarios" json:"scenarios"`
	LeftOut     int64    `parquet:"left_out" json:"left_out"` // in one exam only, relabelled, or with an error
	PassRateA   *float64 `parquet:"pass_rate_a,optional" json:"pass_rate_a"`
	PassRateB   *float64 `parquet:"pass_rate_b,optional" json:"pass_rate_b"`
	BetterA     int64    `parquet:"better_a" json:"better_a"` // scenarios that A passes more often
	BetterB     int64    `parquet:"better_b" json:"better_b"`
	P           *float64 `parquet:"p_value,optional" json:"p_value"` // of the exact sign test
	PHolm       *float64 `parquet:"p_holm,optional" json:"p_holm"`
}

// Flip is how a scenario differs between two exams.
type Flip string

// The flips. Only the first two count in the test.
const (
	FlipBetterA    Flip = "better_a"
	FlipBetterB    Flip = "better_b"
	FlipError      Flip = "error"
	FlipRelabelled Flip = "relabelled"
	FlipOnlyA      Flip = "only_a"
	FlipOnlyB      Flip = "only_b"
)

// ScenarioFlip is a scenario on which two exams differ, or cannot be compared. A rate is NULL where there is none.
type ScenarioFlip struct {
	Origin      `json:"-"`
	ExperimentA string   `parquet:"experiment_a" json:"experiment_a"`
	ExperimentB string   `parquet:"experiment_b" json:"experiment_b"`
	ScenarioID  string   `parquet:"scenario_id" json:"scenario_id"`
	Category    string   `parquet:"category,optional" json:"category"`
	Expected    string   `parquet:"expected" json:"expected"`
	Flip        Flip     `parquet:"flip" json:"flip"`
	PassRateA   *float64 `parquet:"pass_rate_a,optional" json:"pass_rate_a"`
	PassRateB   *float64 `parquet:"pass_rate_b,optional" json:"pass_rate_b"`
}
