package schema

// The tables of scores, from the finest grain to the coarsest.
var (
	Metrics         = Table[TargetMetrics]{"metrics"}
	ReplicateScores = Table[ReplicateScore]{"replicate_scores"}
	RunScores       = Table[RunScore]{"run_scores"}
	Summary         = Table[ScopeScore]{"summary"}

	// The same for all runs pooled. They are empty for an experiment of one run.
	CumulativeMetrics    = Table[TargetMetrics]{"cumulative_metrics"}
	CumulativeReplicates = Table[ReplicateScore]{"cumulative_replicate_scores"}
	Cumulative           = Table[ScopeScore]{"cumulative"}

	// GuessFloor is the summary of a tool that only guesses. It is empty where the judge was not asked.
	GuessFloor = Table[ScopeScore]{"guess_floor"}
)

// A scope is a subset's name or one of these two overalls.
const (
	Unweighted = "unweighted"
	Weighted   = "weighted"
)

// IsOverall reports whether a scope is one of the overalls, and not a subset.
func IsOverall(scope string) bool { return scope == Unweighted || scope == Weighted }

// IsHeadline reports whether a scope is the overall that stands for the whole experiment.
func IsHeadline(scope string) bool { return scope == Unweighted }

// Basis says what a score rests on. Scores that differ in any of it but Undecided do not compare.
type Basis struct {
	Judge       string  `parquet:"judge" json:"judge"`
	TruthDigest string  `parquet:"truth_digest" json:"truth_digest"`
	Undecided   int64   `parquet:"undecided" json:"undecided"` // unanswered pairs behind the row
	Scoring     Scoring `parquet:"scoring,optional" json:"scoring,omitempty"`

	// Both are NULL in tables that predate them.
	JudgeIdentity string `parquet:"judge_identity,optional" json:"judge_identity,omitempty"` // see Judging
	TargetsDigest string `parquet:"targets_digest,optional" json:"targets_digest,omitempty"` // of the targets and their weights
}

// RankColumn returns the column of Scores that the row is ranked by.
func (b Basis) RankColumn() string { return b.Scoring.RankColumn() }

// Scores holds every metric. Counts are fractions once they are averaged.
// A metric that older tables lack is a *float64.
type Scores struct {
	TruePositives       float64 `parquet:"true_positives" json:"true_positives"`
	FalsePositives      float64 `parquet:"false_positives" json:"false_positives"`
	FalseNegatives      float64 `parquet:"false_negatives" json:"false_negatives"`
	Duplicates          float64 `parquet:"duplicates" json:"duplicates"`
	Precision           float64 `parquet:"precision" json:"precision"`
	Recall              float64 `parquet:"recall" json:"recall"`
	F1                  float64 `parquet:"f1_score" json:"f1_score"`
	F05                 float64 `parquet:"f05_score" json:"f05_score"`
	Severity            float64 `parquet:"severity_score" json:"severity_score"`
	SeverityMin         float64 `parquet:"severity_min" json:"severity_min"`
	SeverityMax         float64 `parquet:"severity_max" json:"severity_max"`
	CWECoverage         float64 `parquet:"cwe_coverage" json:"cwe_coverage"`
	CWEDistinct         float64 `parquet:"cwe_distinct" json:"cwe_distinct"`
	StrictTruePositives float64 `parquet:"strict_true_positives" json:"strict_true_positives"`
	StrictRecall        float64 `parquet:"strict_recall" json:"strict_recall"`
	StrictF1            float64 `parquet:"strict_f1" json:"strict_f1"`
	MatchedElsewhere    float64 `parquet:"matched_elsewhere" json:"matched_elsewhere"`

	// What undecided pairs leave open. With none, both F1 bounds equal F1.
	UndecidedFindings    float64 `parquet:"undecided_findings" json:"undecided_findings"`
	TruePositivesIfMatch float64 `parquet:"true_positives_if_match" json:"true_positives_if_match"`
	F1IfNoMatch          float64 `parquet:"f1_if_no_match" json:"f1_if_no_match"`
	F1IfMatch            float64 `parquet:"f1_if_match" json:"f1_if_match"`

	F2 *float64 `parquet:"f2_score,optional" json:"f2_score"`
	F3 *float64 `parquet:"f3_score,optional" json:"f3_score"`
}

// Spread holds the sample standard deviation of each metric, 0 for one value.
// Each field is named after that of Scores, with Std added.
type Spread struct {
	TruePositivesStd       float64 `parquet:"true_positives_std" json:"true_positives_std"`
	FalsePositivesStd      float64 `parquet:"false_positives_std" json:"false_positives_std"`
	FalseNegativesStd      float64 `parquet:"false_negatives_std" json:"false_negatives_std"`
	DuplicatesStd          float64 `parquet:"duplicates_std" json:"duplicates_std"`
	PrecisionStd           float64 `parquet:"precision_std" json:"precision_std"`
	RecallStd              float64 `parquet:"recall_std" json:"recall_std"`
	F1Std                  float64 `parquet:"f1_score_std" json:"f1_score_std"`
	F05Std                 float64 `parquet:"f05_score_std" json:"f05_score_std"`
	SeverityStd            float64 `parquet:"severity_score_std" json:"severity_score_std"`
	SeverityMinStd         float64 `parquet:"severity_min_std" json:"severity_min_std"`
	SeverityMaxStd         float64 `parquet:"severity_max_std" json:"severity_max_std"`
	CWECoverageStd         float64 `parquet:"cwe_coverage_std" json:"cwe_coverage_std"`
	CWEDistinctStd         float64 `parquet:"cwe_distinct_std" json:"cwe_distinct_std"`
	StrictTruePositivesStd float64 `parquet:"strict_true_positives_std" json:"strict_true_positives_std"`
	StrictRecallStd        float64 `parquet:"strict_recall_std" json:"strict_recall_std"`
	StrictF1Std            float64 `parquet:"strict_f1_std" json:"strict_f1_std"`
	MatchedElsewhereStd    float64 `parquet:"matched_elsewhere_std" json:"matched_elsewhere_std"`

	UndecidedFindingsStd    float64 `parquet:"undecided_findings_std" json:"undecided_findings_std"`
	TruePositivesIfMatchStd float64 `parquet:"true_positives_if_match_std" json:"true_positives_if_match_std"`
	F1IfNoMatchStd          float64 `parquet:"f1_if_no_match_std" json:"f1_if_no_match_std"`
	F1IfMatchStd            float64 `parquet:"f1_if_match_std" json:"f1_if_match_std"`

	F2Std *float64 `parquet:"f2_score_std,optional" json:"f2_score_std"`
	F3Std *float64 `parquet:"f3_score_std,optional" json:"f3_score_std"`
}

// TargetMetrics is a target in a run and replicate.
type TargetMetrics struct {
	Origin
	Run       string `parquet:"run,optional"` // NULL when runs are pooled
	Replicate int64  `parquet:"replicate"`
	Subset    string `parquet:"subset"`
	Target    string `parquet:"target"`
	Status    Status `parquet:"status"`
	Scores
	Basis
}

// ReplicateScore is a subset in a run and replicate.
type ReplicateScore struct {
	Origin
	Run       string `parquet:"run,optional"` // NULL when runs are pooled
	Replicate int64  `parquet:"replicate"`
	Subset    string `parquet:"subset"`
	Scores
	Basis
}

// RunScore is a scope in a run: the mean and spread over replicates.
type RunScore struct {
	Origin
	Run   string `parquet:"run"`
	Scope string `parquet:"scope"`
	Scores
	Spread
	Basis
}

// ScopeScore is a scope in an experiment: the mean and spread over runs or,
// when runs are pooled, over replicates.
type ScopeScore struct {
	Origin
	Scope string `parquet:"scope"`
	Scores
	Spread
	Basis
	Runs           int64 `parquet:"n_runs"`
	MissingTargets int64 `parquet:"missing_targets"` // counted once per run
	SkippedRecords int64 `parquet:"skipped_records"`

	FailedAttempts *int64 `parquet:"failed_attempts,optional"` // those that failed or timed out, apart from the missing
	// Unmatchable counts the findings that the rules judge could not match, for want of a CWE or a place. It is NULL under other judges.
	Unmatchable *int64 `parquet:"unmatchable_findings,optional"`
}

// Failed returns FailedAttempts, or 0 for a table that predates it.
func (s ScopeScore) Failed() int64 {
	if s.FailedAttempts == nil {
		return 0
	}
	return *s.FailedAttempts
}
