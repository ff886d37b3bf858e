package schema

// The tables that tie findings to truth entries.
var (
	Verdicts    = Table[Verdict]{"verdicts"}
	Judgings    = Table[Judging]{"judgings"}
	Assignments = Table[Assignment]{"assignments"}

	// CumulativeAssignments is the assignment of all runs' findings, pooled.
	CumulativeAssignments = Table[Assignment]{"cumulative_assignments"}
)

// Decision is what a judge made of a pair. A pair that did not match has no row.
type Decision string

// The decisions that the verdicts table holds.
const (
	Match     Decision = "match"
	Undecided Decision = "undecided"
)

// Verdict is a pair that matched or is undecided.
type Verdict struct {
	Origin
	Run        string   `parquet:"run"`
	Replicate  int64    `parquet:"replicate"` // from 1
	Target     string   `parquet:"target"`
	FindingID  string   `parquet:"finding_id"`
	TruthID    string   `parquet:"truth_id"`
	Verdict    Decision `parquet:"verdict"`
	Similarity int64    `parquet:"similarity"` // 0 to 10000
	Judge      string   `parquet:"judge"`
	Reason     string   `parquet:"reason,optional"`
}

// Judging says who judged a run and how often, which the verdicts cannot when nothing matched.
type Judging struct {
	Origin
	Run        string `parquet:"run"`
	Judge      string `parquet:"judge"`
	Replicates int64  `parquet:"replicates"`
	Caveat     string `parquet:"caveat,optional"` // what a reader of the scores must know

	// Identity is the judge with its version and all its settings. A model that fills its gaps follows after NextJudge.
	Identity string `parquet:"judge_identity,optional"`
}

// NextJudge stands between the judges of an identity.
const NextJudge = ", then "

// Outcome is what became of a finding or a truth entry.
type Outcome string

// The outcomes. OutcomeFN belongs to a truth entry, the others to a finding.
const (
	OutcomeTP        Outcome = "tp"
	OutcomeDuplicate Outcome = "duplicate"
	OutcomeFP        Outcome = "fp"
	OutcomeUndecided Outcome = "undecided"
	OutcomeFN        Outcome = "fn"
)

// Assignment is a finding, or a missed truth entry.
type Assignment struct {
	Origin
	Run              string  `parquet:"run,optional"` // NULL for an entry that the pooled runs missed
	Replicate        int64   `parquet:"replicate"`
	Subset           string  `parquet:"subset"`
	Target           string  `parquet:"target"`
	FindingID        string  `parquet:"finding_id,optional"`
	TruthID          string  `parquet:"truth_id,optional"` // for tp and fn
	Outcome          Outcome `parquet:"outcome"`
	MatchedElsewhere bool    `parquet:"matched_elsewhere"`     // an fn whose findings were all assigned to other entries
	DuplicateOf      string  `parquet:"duplicate_of,optional"` // the most similar entry that a duplicate matched
}
