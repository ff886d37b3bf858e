package schema

// The tables of a comparison. Experiments appear under their labels, which are distinct.
var (
	Standings       = Table[Standing]{"standings"}
	TargetStandings = Table[TargetStanding]{"target_standings"}
	Pairwise        = Table[PairTest]{"pairwise"}
	PairCoverage    = Table[PairFound]{"pair_coverage"}
	EntryCoverage   = Table[EntryReach]{"entry_coverage"}
	EntryChanges    = Table[EntryChange]{"entry_changes"}
	Remarks         = Table[Remark]{"remarks"}
)

// Leaders is how many experiments, from the top of the standings, are set against each other in full.
const Leaders = 4

// Standing is an experiment in a comparison, with its unweighted means over runs. Rows are in rank order.
type Standing struct {
	Experiment string `parquet:"experiment" json:"name"`
	Rank       int64  `parquet:"rank" json:"rank"` // by the mean of what rank_by names, from 1; equal means share a rank
	Runs       int64  `parquet:"n_runs" json:"n_runs"`

	F1             float64  `parquet:"f1_score" json:"f1_score"`
	F1Std          *float64 `parquet:"f1_score_std,optional" json:"f1_score_std"` // NULL with one run
	F05            float64  `parquet:"f05_score" json:"f05_score"`
	Precision      float64  `parquet:"precision" json:"precision"`
	Recall         float64  `parquet:"recall" json:"recall"`
	TruePositives  float64  `parquet:"true_positives" json:"true_positives"`
	FalsePositives float64  `parquet:"false_positives" json:"false_positives"`
	FalseNegatives float64  `parquet:"false_negatives" json:"false_negatives"`
	Duplicates     float64  `parquet:"duplicates" json:"duplicates"`
	Severity       float64  `parquet:"severity_score" json:"severity_score"`
	CumulativeF1   *float64 `parquet:"cumulative_f1,optional" json:"cumulative_f1"` // of all runs pooled; NULL with one run
	GuessF1        *float64 `parquet:"guess_f1,optional" json:"guess_f1"`           // the guessing floor, if there is one

	F2           *float64 `parquet:"f2_score,optional" json:"f2_score"`
	F3           *float64 `parquet:"f3_score,optional" json:"f3_score"`
	F05Std       *float64 `parquet:"f05_score_std,optional" json:"f05_score_std"`
	F2Std        *float64 `parquet:"f2_score_std,optional" json:"f2_score_std"`
	F3Std        *float64 `parquet:"f3_score_std,optional" json:"f3_score_std"`
	PrecisionStd *float64 `parquet:"precision_std,optional" json:"precision_std"`
	RecallStd    *float64 `parquet:"recall_std,optional" json:"recall_std"`

	// TotalCost is the mean cost of a run. It is NULL when no run has a cost for every target
	// that it ran: a part of the bill would pass for a low one.
	TotalCost    *float64 `parquet:"total_cost,optional" json:"total_cost"`
	TotalCostStd *float64 `parquet:"total_cost_std,optional" json:"total_cost_std"` // NULL with one run
	// Frontier says that no other experiment is as good on both score and cost and better on one.
	// It is NULL when the cost is.
	Frontier *bool  `parquet:"frontier,optional" json:"frontier"`
	BeatenBy string `parquet:"beaten_by,optional" json:"beaten_by,omitempty"` // the best of those that are

	MissingTargets int64  `parquet:"missing_targets" json:"missing_targets"` // counted once per run
	FailedAttempts *int64 `parquet:"failed_attempts,optional" json:"failed_attempts"`
	// DiffersIn lists what the row does not share with most others, of truth, targets, judge and scoring.
	DiffersIn string `parquet:"differs_in,optional" json:"differs_in,omitempty"`
	Basis
}

// TargetStanding is an experiment on one target: the mean and spread over runs.
type TargetStanding struct {
	Experiment string `parquet:"experiment"`
	Subset     string `parquet:"subset"`
	Target     string `parquet:"target"`
	Scores
	Spread
	TotalCost    *float64 `parquet:"total_cost,optional"`
	TotalCostStd *float64 `parquet:"total_cost_std,optional"`
	MissingRuns  int64    `parquet:"missing_runs"` // those that are missing, failed or timed out
	Basis
}

// Support says what the runs of two experiments show about their difference.
type Support string

// Only Supported lets a report say that one experiment is better.
const (
	Supported    Support = "supported"    // test_p_holm is under 0.05
	Unsettled    Support = "unsettled"    // tested, and chance could explain it
	Untestable   Support = "untestable"   // no test applies: the test's columns are NULL
	Incomparable Support = "incomparable" // different judges, truth, targets or rules, or undecided pairs
)

// PairTest is a metric of two experiments, or of two values of a factor. A ranks above B, and rows
// are in that order, unless pairs were chosen: then B is what A is set against.
type PairTest struct {
	ExperimentA string  `parquet:"experiment_a" json:"experiment_a"`
	ExperimentB string  `parquet:"experiment_b" json:"experiment_b"`
	Metric      string  `parquet:"metric" json:"metric"`         // a rate's column, such as f1_score
	Difference  float64 `parquet:"difference" json:"difference"` // A's mean less B's, on the scale 0 to 1

	// Welch's t-test on the runs' scores, whichever test decides.
	PValue  *float64 `parquet:"p_value,optional" json:"p_value"` // two-sided
	CohensD *float64 `parquet:"cohens_d,optional" json:"cohens_d"`
	CILow   *float64 `parquet:"ci_low,optional" json:"ci_low"` // the 95% interval of the difference, for this pair alone
	CIHigh  *float64 `parquet:"ci_high,optional" json:"ci_high"`
	PHolm   *float64 `parquet:"p_holm,optional" json:"p_holm"` // corrected for all tested pairs of this metric

	Support Support `parquet:"support" json:"support"`
	// RunsNeeded is about how many runs of each would settle an unsettled difference.
	// It is NULL otherwise, and when a thousand would not do.
	RunsNeeded *int64 `parquet:"runs_needed,optional" json:"runs_needed"`
	Sentence   string `parquet:"sentence" json:"sentence"` // the row in words, for every output to quote

	// The test that Support follows: the best that applies. All are NULL where there is none.
	Test      string   `parquet:"test,optional" json:"test,omitempty"`
	TestP     *float64 `parquet:"test_p_value,optional" json:"test_p_value"`
	TestPHolm *float64 `parquet:"test_p_holm,optional" json:"test_p_holm"`
	// The interval is as wide as the correction asks, so it excludes 0 just when the difference is supported.
	TestLow  *float64 `parquet:"test_ci_low,optional" json:"test_ci_low"`
	TestHigh *float64 `parquet:"test_ci_high,optional" json:"test_ci_high"`
}

// PairFound counts the truth entries of two experiments by who found them, in any run.
// Entries that only one of the two was scored on are left out. Rows are in the order of Pairwise.
type PairFound struct {
	ExperimentA string `parquet:"experiment_a"`
	ExperimentB string `parquet:"experiment_b"`
	OnlyA       int64  `parquet:"only_a"`
	OnlyB       int64  `parquet:"only_b"`
	Both        int64  `parquet:"found_by_both"`
	Neither     int64  `parquet:"found_by_neither"`

	// The part of OnlyA that is no real miss of B's, since B matched it elsewhere; and the reverse.
	OnlyAElsewhere int64 `parquet:"only_a_matched_elsewhere"`
	OnlyBElsewhere int64 `parquet:"only_b_matched_elsewhere"`
}

// EntryReach is a truth entry in an experiment. Joining two experiments' rows lists what PairFound counts.
type EntryReach struct {
	Experiment string   `parquet:"experiment"`
	Subset     string   `parquet:"subset"`
	Target     string   `parquet:"target"`
	TruthID    string   `parquet:"truth_id"`
	Name       string   `parquet:"name"`
	CWE        string   `parquet:"cwe,optional"`
	CVSS       *float64 `parquet:"cvss,optional"`
	RunsFound  int64    `parquet:"runs_found"`

	// MatchedElsewhere marks an entry that no run found, though in some run a finding matched it.
	MatchedElsewhere bool `parquet:"matched_elsewhere"`
}

// Change says which way a truth entry went.
type Change string

// An entry is gained when some run of A found it and no run of B did, and lost in the reverse case.
const (
	Gained Change = "gained"
	Lost   Change = "lost"
)

// EntryChange is a truth entry that only one of a pair found. Each pair's come by the runs that found them, and then by severity.
type EntryChange struct {
	ExperimentA string   `parquet:"experiment_a" json:"-"`
	ExperimentB string   `parquet:"experiment_b" json:"-"`
	Change      Change   `parquet:"change" json:"-"`
	Target      string   `parquet:"target" json:"target"`
	TruthID     string   `parquet:"truth_id" json:"truth_id"`
	Name        string   `parquet:"name" json:"name"`
	CVSS        *float64 `parquet:"cvss,optional" json:"cvss"`
	RunsFound   int64    `parquet:"runs_found" json:"runs_found"` // of the side that found it
}

// RemarkKind says where a report puts a remark.
type RemarkKind string

// The kinds of remark, in the order of the table.
const (
	RemarkWarning    RemarkKind = "warning"    // what a reader must know before trusting the ranking
	RemarkConclusion RemarkKind = "conclusion" // what the comparison as a whole shows
	RemarkChange     RemarkKind = "change"     // one pair in plain words, and then what was gained and lost
	RemarkMethod     RemarkKind = "method"     // how the tests were made
)

// Remark is a sentence or two about a whole comparison, in plain text. There are few, however many the experiments.
type Remark struct {
	Kind RemarkKind `parquet:"kind" json:"kind"`
	Text string     `parquet:"text" json:"text"`
}
