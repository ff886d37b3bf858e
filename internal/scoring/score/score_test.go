package score

import (
	"math"
	"slices"
	"testing"

	"assay/schema"
)

func TestSpreadsArePairedByNameAndSkipWhatIsUnknown(t *testing.T) {
	type row struct {
		Old        float64
		New, Never *float64
	}
	type spread struct {
		NeverStd, NewStd *float64
		OldStd           float64
	}
	samples := []row{{Old: 1}, {Old: 2, New: new(5.0)}, {Old: 3, New: new(5.0)}}
	mean, std := summarize[spread](samples, []string{"Old", "New", "Never"})
	if mean.Old != 2 || std.OldStd != 1 || *mean.New != 5 || *std.NewStd != 0 || mean.Never != nil || std.NeverStd != nil {
		t.Errorf("got %+v and %+v", mean, std)
	}
}

func TestASumWithAnUnknownPartIsUnknown(t *testing.T) {
	sum := SumSpend([]schema.Spend{
		{TotalCost: new(1.0), DurationSeconds: new(900.0), TotalTokens: new(7.0)},
		{TotalCost: new(2.0), DurationSeconds: new(900.0)},
	})
	if *sum.TotalCost != 3 || *sum.CostPerHour != 6 || sum.TotalTokens != nil {
		t.Errorf("got %+v", sum)
	}
}

func TestEachOutcomeIsCountedOnceInAnyOrder(t *testing.T) {
	var e Evidence
	for _, id := range []string{"a", "b", "c"} {
		e.Truth = append(e.Truth, schema.TruthEntry{Subset: "s", Target: "t", TruthID: id, IsVulnerable: true})
	}
	for _, id := range []string{"hit", "repeat", "false", "open"} {
		e.Findings = append(e.Findings, schema.FindingKey{Run: "r", Subset: "s", Target: "t", FindingID: id})
	}
	verdict := func(finding, entry string, decision schema.Decision) schema.Verdict {
		return schema.Verdict{Run: "r", Replicate: 1, Target: "t", FindingID: finding, TruthID: entry, Verdict: decision}
	}
	e.Verdicts = []schema.Verdict{verdict("hit", "a", schema.Match), verdict("repeat", "a", schema.Match), verdict("open", "b", schema.Undecided)}
	rows, err := e.Assign()
	if err != nil {
		t.Fatal(err)
	}
	tables, err := e.Measure([]schema.Target{{Subset: "s", Target: "t", Weight: 1}}, nil, rows)
	if err != nil {
		t.Fatal(err)
	}
	s := Overall(tables.Summary)
	got := []float64{s.TruePositives, s.Duplicates, s.FalsePositives, s.UndecidedFindings, s.FalseNegatives, s.Precision, s.Recall, s.F1, s.F1IfNoMatch, s.F1IfMatch}
	want := []float64{1, 1, 1, 1, 2, 0.5, 1.0 / 3, 0.4, 1.0 / 3, 2.0 / 3}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}

	slices.Reverse(e.Truth)
	slices.Reverse(e.Findings)
	slices.Reverse(e.Verdicts)
	if again, _ := e.Assign(); !slices.Equal(again, rows) {
		t.Errorf("reversed rows give %v, not %v", again, rows)
	}

	e.Verdicts = append(e.Verdicts, verdict("hit", "stranger", schema.Match))
	if _, err := e.Assign(); err == nil {
		t.Error("a verdict on an unknown entry was accepted")
	}
}
