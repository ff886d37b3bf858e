package schema

// The tables that test a judge against labelled findings.
var (
	FindingLabels  = Table[FindingLabel]{"finding_labels"}
	Agreement      = Table[FindingAgreement]{"agreement"}
	AgreementPairs = Table[PairAgreement]{"agreement_pairs"}
	Calibration    = Table[JudgeScore]{"calibration"}
)

// FindingLabel is an entry that was chosen for a finding. A finding that describes none has no row.
type FindingLabel struct {
	FindingID string `parquet:"finding_id"`
	TruthID   string `parquet:"truth_id"`
}

// Accord is how a judge's choice for a finding compares with its labels.
type Accord string

// The accords. Missed, spurious and different are the disagreements.
const (
	AccordAgreed    Accord = "agreed"    // both chose nothing, or they share an entry
	AccordMissed    Accord = "missed"    // only the labels chose something
	AccordSpurious  Accord = "spurious"  // only the judge did
	AccordDifferent Accord = "different" // both did, and share nothing
	AccordUndecided Accord = "undecided" // the judge left a pair unanswered
)

// FindingAgreement is a labelled finding.
type FindingAgreement struct {
	Target    string `parquet:"target"`
	FindingID string `parquet:"finding_id"`
	Title     string `parquet:"title"`
	Outcome   Accord `parquet:"outcome"`
	Labelled  int64  `parquet:"labelled"` // entries that the labels chose
	Matched   int64  `parquet:"matched"`  // entries that the judge chose
	Shared    int64  `parquet:"shared"`   // entries that both chose
}

// PairAgreement is a pair that the labels chose, or that the judge matched or left undecided.
type PairAgreement struct {
	FindingID string   `parquet:"finding_id"`
	TruthID   string   `parquet:"truth_id"`
	TruthName string   `parquet:"truth_name,optional"` // NULL for an entry that the target's truth lacks
	Labelled  bool     `parquet:"labelled"`
	Verdict   Decision `parquet:"verdict,optional"` // NULL for no match
	Reason    string   `parquet:"reason,optional"`
}

// JudgeScore sums up the agreement. Rates leave out undecided findings, and are nil where they are undefined.
type JudgeScore struct {
	Judge         string   `parquet:"judge" json:"judge"`
	TruthDigest   string   `parquet:"truth_digest" json:"truth_digest"`
	Findings      int64    `parquet:"findings" json:"findings"`
	Agreed        int64    `parquet:"agreed" json:"agreed"`
	Disagreed     int64    `parquet:"disagreed" json:"disagreed"`
	Undecided     int64    `parquet:"undecided" json:"undecided"`
	Agreement     *float64 `parquet:"agreement,optional" json:"agreement"`
	AgreementLow  *float64 `parquet:"agreement_low,optional" json:"agreement_low"` // Wilson's 95% interval
	AgreementHigh *float64 `parquet:"agreement_high,optional" json:"agreement_high"`
	Baseline      *float64 `parquet:"baseline,optional" json:"baseline"` // the agreement of a judge that matches nothing
	Kappa         *float64 `parquet:"kappa,optional" json:"kappa"`       // Cohen's, on whether a finding describes any entry
	LabelledPairs int64    `parquet:"labelled_pairs" json:"labelled_pairs"`
	MatchedPairs  int64    `parquet:"matched_pairs" json:"matched_pairs"`
	SharedPairs   int64    `parquet:"shared_pairs" json:"shared_pairs"`
	PairPrecision *float64 `parquet:"pair_precision,optional" json:"pair_precision"`
	PairRecall    *float64 `parquet:"pair_recall,optional" json:"pair_recall"`
}
