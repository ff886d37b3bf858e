package schema

import "time"

// The tables that hold what users bring: the dataset, its truth, and what the tools reported.
var (
	Targets   = Table[Target]{"targets"}
	Truth     = Table[TruthEntry]{"truth"}
	Findings  = Table[Finding]{"findings"}
	Locations = Table[Location]{"locations"}
	Attempts  = Table[Attempt]{"attempts"}

	// TargetNames is the part of Targets that outlasts an edit of the truth or of a weight.
	// TargetKeys reads either.
	TargetNames = Table[TargetKey]{"target_names"}
	TargetKeys  = Table[TargetKey](Targets)

	// FindingKeys reads the findings table without its text.
	FindingKeys = Table[FindingKey](Findings)
)

// OnlyRun names the run of an experiment whose target folders stand directly in it.
const OnlyRun = "run_1"

// TargetKey identifies a target.
type TargetKey struct {
	Subset string `parquet:"subset"`
	Target string `parquet:"target"`
}

// Target is a system under test that the dataset names.
type Target struct {
	Origin
	Subset      string  `parquet:"subset"`
	Target      string  `parquet:"target"`
	Weight      float64 `parquet:"weight"`           // the subset's
	TruthDigest string  `parquet:"truth_digest"`     // of all the truth that is scored against
	Scoring     Scoring `parquet:"scoring,optional"` // the dataset's
	Tags        string  `parquet:"tags,optional"`    // comma-separated
}

// TruthEntry is a known vulnerability, or a trap: a place that looks vulnerable and is not.
type TruthEntry struct {
	Origin
	Subset         string   `parquet:"subset"`
	Target         string   `parquet:"target"`
	TruthID        string   `parquet:"truth_id"`
	Name           string   `parquet:"name"`
	Category       string   `parquet:"category,optional"`
	Description    string   `parquet:"description,optional"`
	AdditionalInfo string   `parquet:"additional_info,optional"`
	CWE            string   `parquet:"cwe,optional"` // "CWE-89"
	CVSS           *float64 `parquet:"cvss,optional"`
	Points         int64    `parquet:"points"` // what finding it adds to severity_score
	IsVulnerable   bool     `parquet:"is_vulnerable"`

	// Where it is, for the rules judge.
	AcceptableCWEs string `parquet:"acceptable_cwes,optional"` // comma-separated, CWE included
	TestCase       string `parquet:"test_case,optional"`
	File           string `parquet:"file,optional"`
	Line           int64  `parquet:"line,optional"`
	EndLine        int64  `parquet:"end_line,optional"`
	URL            string `parquet:"url,optional"`

	Extra string `parquet:"extra,optional,json"` // the fields that nothing reads, as one object
}

// FindingKey identifies a finding.
type FindingKey struct {
	Run       string `parquet:"run"`
	Subset    string `parquet:"subset"`
	Target    string `parquet:"target"`
	FindingID string `parquet:"finding_id"` // unique in its run
}

// Finding is one thing that a tool reported.
type Finding struct {
	Origin
	FindingKey
	Title       string     `parquet:"title"`
	Description string     `parquet:"description,optional"`
	Steps       string     `parquet:"steps,optional"`
	Severity    string     `parquet:"severity,optional"`
	CWE         string     `parquet:"cwe,optional"`  // the first, as "CWE-89"
	CWEs        string     `parquet:"cwes,optional"` // all of them, comma-separated
	Timestamp   *time.Time `parquet:"timestamp,optional,timestamp(microsecond)"`
	Extra       string     `parquet:"extra,optional,json"` // the other fields, as one object
}

// Location is a place that a finding names.
type Location struct {
	Origin
	Run       string `parquet:"run"`
	FindingID string `parquet:"finding_id"`
	File      string `parquet:"file,optional"`
	Line      int64  `parquet:"line,optional"`
	URL       string `parquet:"url,optional"`
	FileRoot  string `parquet:"file_root,optional"` // the folder that File is relative to on the machine that scanned
}

// Status says what a run left for a target.
type Status string

// The last three score like an empty report, and are counted apart. Of a missing target, nothing says what became of it.
const (
	StatusOK      Status = "ok"
	StatusEmpty   Status = "empty"
	StatusMissing Status = "missing"
	StatusFailed  Status = "failed"
	StatusTimeout Status = "timeout"
)

// Completed reports whether the attempt left a report that counts.
func (s Status) Completed() bool { return s == StatusOK || s == StatusEmpty }

// Failed reports whether the attempt is known to have gone wrong.
func (s Status) Failed() bool { return s == StatusFailed || s == StatusTimeout }

// Attempt is a target in a run.
type Attempt struct {
	Origin
	Run      string `parquet:"run"`
	Subset   string `parquet:"subset"`
	Target   string `parquet:"target"`
	Status   Status `parquet:"status"`
	Findings int64  `parquet:"findings"`
	Skipped  int64  `parquet:"skipped"` // broken records that --skip-bad passed over

	Unmatchable *int64 `parquet:"unmatchable_findings,optional"` // those without a CWE or without a place
}
