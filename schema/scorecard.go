package schema

// The tables of truth that has traps. They are empty for any other.
var (
	Scorecard        = Table[CategoryScore]{"scorecard"}
	ScorecardSummary = Table[ScorecardTotal]{"scorecard_summary"}
)

// CaseCounts counts truth entries, not findings: a false positive here is a trap that was hit.
// A rate with no cases is nil.
type CaseCounts struct {
	TruePositives  float64  `parquet:"true_positives" json:"true_positives"`
	FalseNegatives float64  `parquet:"false_negatives" json:"false_negatives"`
	TrueNegatives  float64  `parquet:"true_negatives" json:"true_negatives"`
	FalsePositives float64  `parquet:"false_positives" json:"false_positives"`
	TPR            *float64 `parquet:"tpr,optional" json:"tpr"`
	FPR            *float64 `parquet:"fpr,optional" json:"fpr"`
	Score          *float64 `parquet:"score,optional" json:"score"` // TPR - FPR
}

// CategoryScore is a category of cases in a run and replicate.
type CategoryScore struct {
	Origin
	Run       string `parquet:"run"`
	Replicate int64  `parquet:"replicate"`
	Category  string `parquet:"category"`
	CaseCounts
	Basis
}

// ScorecardTotal sums the categories' counts and averages their rates, as a mean over runs and replicates.
type ScorecardTotal struct {
	Origin
	CaseCounts
	Basis
}
