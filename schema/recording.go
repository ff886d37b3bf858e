package schema

// The tables that hold verdicts recorded by EthiBench, tied to the texts that were judged.
var (
	Recorded      = Table[RecordedAnswer]{"recorded"}
	RecordedTruth = Table[RecordedEntry]{"recorded_truth"}
)

// RecordedAnswer is an entry that a finding matched in a replicate, or that it matched none.
type RecordedAnswer struct {
	Run         string `parquet:"run"`
	Replicate   int64  `parquet:"replicate"`
	Target      string `parquet:"target"`
	UUID        string `parquet:"uuid"`
	FindingText string `parquet:"finding_text"` // a digest
	TruthID     string `parquet:"truth_id,optional"`
}

// RecordedEntry is a truth entry as it stood when the verdicts were recorded.
type RecordedEntry struct {
	Target    string `parquet:"target"`
	TruthID   string `parquet:"truth_id"`
	EntryText string `parquet:"entry_text"` // a digest
	Assumed   bool   `parquet:"assumed"`    // there is no snapshot, and this is today's entry
}
