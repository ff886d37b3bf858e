package schema

// The tables of a review of the ground truth.
var (
	Overrides     = Table[Override]{"overrides"}
	ReviewGroups  = Table[ReviewGroup]{"review_groups"}
	ReviewEntries = Table[ReviewEntry]{"review_entries"}
)

// OverrideKind is what a person decided.
type OverrideKind string

// The kinds of override.
const (
	OverrideMatch         OverrideKind = "match"          // the finding describes the entry
	OverrideStrike        OverrideKind = "strike"         // it does not
	OverrideFalsePositive OverrideKind = "false_positive" // it describes no real entry
	OverrideNewEntry      OverrideKind = "new_entry"      // a review added the entry; no finding is named
)

// Override is a person's decision, which beats every judge.
type Override struct {
	Origin
	Target      string       `parquet:"target"`
	Decision    OverrideKind `parquet:"decision"`
	TruthID     string       `parquet:"truth_id,optional"`
	FindingText string       `parquet:"finding_text,optional"` // a digest
	Place       string       `parquet:"place,optional"`        // NULL for that text anywhere
	Title       string       `parquet:"title,optional"`        // for people: nothing depends on it
	Note        string       `parquet:"note,optional"`
}

// ReviewGroup is false positives of one target that say the same thing.
type ReviewGroup struct {
	Rank        int64  `parquet:"rank" json:"rank"`
	Target      string `parquet:"target" json:"target"`
	Title       string `parquet:"title" json:"title"`
	Place       string `parquet:"place,optional" json:"place,omitempty"`
	Experiments int64  `parquet:"experiments" json:"experiments"`
	Runs        int64  `parquet:"runs" json:"runs"`
	Findings    int64  `parquet:"findings" json:"findings"`
	NearestID   string `parquet:"nearest_id,optional" json:"nearest_id,omitempty"`
	NearestName string `parquet:"nearest_name,optional" json:"nearest_name,omitempty"`
	Listed      bool   `parquet:"listed" json:"listed"` // the review file has it
}

// ReviewEntry is a truth entry that nobody found or, with another, one of two that judges confuse.
type ReviewEntry struct {
	Target    string `parquet:"target" json:"target"`
	TruthID   string `parquet:"truth_id" json:"truth_id"`
	Name      string `parquet:"name" json:"name"`
	OtherID   string `parquet:"other_id,optional" json:"other_id,omitempty"`
	OtherName string `parquet:"other_name,optional" json:"other_name,omitempty"`
	Findings  int64  `parquet:"findings" json:"findings"` // those that matched both
}
