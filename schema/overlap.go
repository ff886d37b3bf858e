package schema

// The tables that say how much runs agree on what they found.
var (
	Coverage = Table[EntryFound]{"coverage"}
	Jaccard  = Table[RunPair]{"jaccard"}
	Overlap  = Table[ScopeOverlap]{"overlap"}
)

// EntryFound is a truth entry in a run.
type EntryFound struct {
	Origin
	Run     string `parquet:"run"`
	Subset  string `parquet:"subset"`
	Target  string `parquet:"target"`
	TruthID string `parquet:"truth_id"`
	Found   bool   `parquet:"found"` // assigned in at least half of the replicates

	// MatchedElsewhere marks an entry that was not found, though in at least half of the
	// replicates a finding matched it.
	MatchedElsewhere bool `parquet:"matched_elsewhere"`
}

// RunPair is two runs in a subset or in the unweighted overall.
type RunPair struct {
	Origin
	Scope   string  `parquet:"scope"`
	RunA    string  `parquet:"run_a"`
	RunB    string  `parquet:"run_b"`
	Jaccard float64 `parquet:"jaccard"`
}

// ScopeOverlap counts the entries of a subset, or of the unweighted overall, by who found them.
type ScopeOverlap struct {
	Origin
	Scope       string   `parquet:"scope"`
	MeanJaccard *float64 `parquet:"mean_jaccard,optional"` // NULL with one run
	FoundByAll  int64    `parquet:"found_by_all"`
	FoundBySome int64    `parquet:"found_by_some"`
	FoundByOne  int64    `parquet:"found_by_one"`
	FoundByNone int64    `parquet:"found_by_none"`
	Basis
}
