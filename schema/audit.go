package schema

// The tables of an audit: scores corrected by labels on a random sample of the findings.
var (
	Corrected   = Table[CorrectedScore]{"corrected"}
	AuditLabels = Table[AuditLabel]{"audit_labels"}
)

// CorrectedScore estimates the headline figures as they would be with every finding labelled. Low and high bound 95% intervals.
type CorrectedScore struct {
	Origin        `json:"-"`
	Precision     float64 `parquet:"precision" json:"precision"`
	PrecisionLow  float64 `parquet:"precision_low" json:"precision_low"`
	PrecisionHigh float64 `parquet:"precision_high" json:"precision_high"`
	Recall        float64 `parquet:"recall" json:"recall"`
	RecallLow     float64 `parquet:"recall_low" json:"recall_low"`
	RecallHigh    float64 `parquet:"recall_high" json:"recall_high"`
	F1            float64 `parquet:"f1_score" json:"f1_score"`
	F1Low         float64 `parquet:"f1_low" json:"f1_low"`
	F1High        float64 `parquet:"f1_high" json:"f1_high"`

	Findings  int64  `parquet:"findings" json:"findings"` // of all runs
	Labels    int64  `parquet:"labels" json:"labels"`
	Differing int64  `parquet:"differing" json:"differing"` // labels that are not just what the judge said
	Seed      int64  `parquet:"seed" json:"seed"`
	Judge     string `parquet:"judge" json:"judge"`

	TruthDigest string `parquet:"truth_digest" json:"truth_digest"`
}

// AuditLabel is a finding of the sample.
type AuditLabel struct {
	Origin
	FindingKey
	UUID     string `parquet:"uuid"` // as annotations.json has it
	Title    string `parquet:"title"`
	Labelled string `parquet:"labelled_ids,optional"` // comma-separated
	Matched  string `parquet:"matched_ids,optional"`  // by the judge, in any replicate
	Differs  bool   `parquet:"differs"`

	// What the label does to its attempt's counts, with the other labels in place: a mean over replicates.
	TruePositivesChange  float64 `parquet:"true_positives_change"`
	FalsePositivesChange float64 `parquet:"false_positives_change"`
}
