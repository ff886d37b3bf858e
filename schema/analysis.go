package schema

// The tables of analyze, temporal and subset.
var (
	Unassigned   = Table[UnassignedFinding]{"unassigned"}
	EntryMatches = Table[EntryMatched]{"entry_matches"}

	Timeline = Table[Moment]{"timeline"}

	SubsetChoice  = Table[StandIn]{"subset_choice"}
	SubsetTargets = Table[StandInTarget]{"subset_targets"}
	SubsetScores  = Table[StandInScore]{"subset_scores"}
)

// UnassignedFinding is a duplicate or a false positive, going by its most frequent outcome over the replicates.
type UnassignedFinding struct {
	Origin
	FindingKey
	Outcome     Outcome `parquet:"outcome"`
	Title       string  `parquet:"title"`
	DuplicateOf string  `parquet:"duplicate_of,optional"`
}

// EntryMatched is a truth entry in a run, before the one-to-one assignment.
type EntryMatched struct {
	Origin
	Run      string `parquet:"run"`
	Subset   string `parquet:"subset"`
	Target   string `parquet:"target"`
	TruthID  string `parquet:"truth_id"`
	Findings int64  `parquet:"findings"` // those that matched it in at least half of the replicates
}

// Moment is what a run had reported on a target by some time: the mean over replicates.
type Moment struct {
	Origin
	Run            string   `parquet:"run"`
	Subset         string   `parquet:"subset"`
	Target         string   `parquet:"target"`
	Minutes        *float64 `parquet:"minutes,optional"` // NULL, in the only row, when no finding has a timestamp
	TruePositives  float64  `parquet:"true_positives"`
	FalsePositives float64  `parquet:"false_positives"`
	Severity       float64  `parquet:"severity_score"`
	CWECoverage    float64  `parquet:"cwe_coverage"`
	Basis
}

// StandIn is the set of targets that stands in for the suite. The table has one row.
type StandIn struct {
	Method      string  `parquet:"method" json:"method"`
	MaxRatio    float64 `parquet:"max_ratio" json:"max_ratio"`
	Correlation float64 `parquet:"correlation" json:"correlation"`
	SubsetCost  float64 `parquet:"subset_cost" json:"subset_cost"`
	FullCost    float64 `parquet:"full_cost" json:"full_cost"`
	Exact       bool    `parquet:"exact" json:"exact"` // false when the search was heuristic
	Experiments int64   `parquet:"n_experiments" json:"n_experiments"`

	// LeaveOneOut is the correlation when each experiment is scored on the subset chosen without it,
	// and SameChoice counts how often that is this subset. They are NULL when the others allow no choice.
	LeaveOneOut *float64 `parquet:"leave_one_out_correlation,optional" json:"leave_one_out_correlation"`
	SameChoice  *int64   `parquet:"leave_one_out_same_choice,optional" json:"leave_one_out_same_choice"`
}

// StandInTarget is a target of the suite.
type StandInTarget struct {
	Target    string  `parquet:"target"`
	TotalCost float64 `parquet:"total_cost"` // the mean over the experiments that know it
	Chosen    bool    `parquet:"chosen"`
}

// StandInScore is an experiment's F1, from its counts pooled over runs and targets.
type StandInScore struct {
	Experiment string   `parquet:"experiment"`
	FullF1     float64  `parquet:"full_f1"`
	SubsetF1   float64  `parquet:"subset_f1"`
	HeldOutF1  *float64 `parquet:"held_out_f1,optional"` // on the subset chosen without this experiment
	Basis
}
