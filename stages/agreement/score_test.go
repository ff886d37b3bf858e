package agreement

import (
	"math"
	"slices"
	"testing"

	"assay/schema"
)

func rowsOf(n int, outcome schema.Accord, labelled, matched, shared int64) []schema.FindingAgreement {
	return slices.Repeat([]schema.FindingAgreement{{Outcome: outcome, Labelled: labelled, Matched: matched, Shared: shared}}, n)
}

// Observed agreement on "any entry" is 35/50, and chance is 0.5*0.6 + 0.5*0.4, so kappa is 0.4.
func TestSumUp(t *testing.T) {
	got := sumUp(slices.Concat(
		rowsOf(18, schema.AccordAgreed, 1, 2, 1), rowsOf(2, schema.AccordDifferent, 1, 1, 0),
		rowsOf(5, schema.AccordMissed, 1, 0, 0), rowsOf(10, schema.AccordSpurious, 0, 1, 0),
		rowsOf(15, schema.AccordAgreed, 0, 0, 0), rowsOf(7, schema.AccordUndecided, 1, 1, 1),
	))
	if got.Findings != 57 || got.Agreed != 33 || got.Disagreed != 17 || got.Undecided != 7 {
		t.Errorf("counts: %+v", got)
	}
	for name, pair := range map[string][2]float64{
		"agreement": {*got.Agreement, 0.66}, "baseline": {*got.Baseline, 0.5}, "kappa": {*got.Kappa, 0.4},
		"precision": {*got.PairPrecision, 18.0 / 48}, "recall": {*got.PairRecall, 18.0 / 25},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestUndefinedRatesAreNil(t *testing.T) {
	if got := sumUp(rowsOf(3, schema.AccordAgreed, 0, 0, 0)); *got.Agreement != 1 || got.Kappa != nil || got.PairPrecision != nil || got.PairRecall != nil {
		t.Errorf("nothing chosen: %+v", got)
	}
	if got := sumUp(rowsOf(3, schema.AccordUndecided, 1, 0, 0)); got.Agreement != nil || got.AgreementLow != nil || got.Kappa != nil {
		t.Errorf("nothing decided: %+v", got)
	}
}
