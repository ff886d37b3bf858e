package schema

// The tables that say where a tool is blind, and what more runs would bring.
var (
	Slices  = Table[Slice]{"slices"}
	Repeats = Table[Repeat]{"repeats"}
)

// Slice is the truth entries that have one value of a dimension.
type Slice struct {
	Origin
	Dimension  string   `parquet:"dimension"`
	Value      string   `parquet:"value"`
	Entries    int64    `parquet:"entries"`
	NeverFound int64    `parquet:"never_found"`        // by any run
	Recall     *float64 `parquet:"recall,optional"`    // NULL for a tag whose targets have no entry
	Precision  *float64 `parquet:"precision,optional"` // for tags: a false positive has a target, and no entry
}

// Repeat is what K of the runs bring, as a mean over every choice of K.
type Repeat struct {
	Origin     `json:"-"`
	K          int64    `parquet:"k" json:"k"`
	RecallAtK  *float64 `parquet:"recall_at_k,optional" json:"recall_at_k"`
	RecallAllK *float64 `parquet:"recall_all_k,optional" json:"recall_all_k"`

	// These are NULL unless cost files say whether a target was solved.
	PassAtK       *float64 `parquet:"pass_at_k,optional" json:"pass_at_k"`
	PassAllK      *float64 `parquet:"pass_all_k,optional" json:"pass_all_k"`
	CostPerSolved *float64 `parquet:"cost_per_solved,optional" json:"cost_per_solved"` // of K runs, for each target that any of them solves
}
