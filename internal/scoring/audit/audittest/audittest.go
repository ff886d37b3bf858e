// Package audittest simulates audits of an experiment whose every label is known.
package audittest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"assay/internal/scoring/audit"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Case is an experiment with its judge's verdicts, and the right ones.
type Case struct {
	audit.Tables // Runs and Summary are worked out
	Targets      []schema.Target
	Right        []schema.Verdict // of one replicate
}

// Result is means over draws, in percent and points of F1.
type Result struct{ Coverage, Margin, Error, JudgeError float64 }

func (r Result) String() string {
	return fmt.Sprintf("covers %.1f%% at %.1f points each way, and is off by %.1f where the judge is by %.1f", r.Coverage, r.Margin, r.Error, r.JudgeError)
}

func (c Case) measure(t testing.TB, verdicts []schema.Verdict, judgings []schema.Judging) score.Tables {
	evidence := score.Evidence{Truth: c.Truth, Verdicts: verdicts, Judgings: judgings}
	for _, f := range c.Findings {
		evidence.Findings = append(evidence.Findings, f.FindingKey)
	}
	assignments, err := evidence.Assign()
	if err != nil {
		t.Fatal(err)
	}
	tables, err := evidence.Measure(c.Targets, c.Attempts, assignments)
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

// Prepare returns the headline under the right verdicts, as evaluate would score it, and a function that audits with them.
func (c Case) Prepare(t testing.TB) (judged, want schema.Scores, correct func(size, seed int) schema.CorrectedScore) {
	once := slices.Clone(c.Judgings)
	for i := range once {
		once[i].Replicates = 1
	}
	tables := c.measure(t, c.Verdicts, c.Judgings)
	c.Runs, c.Summary = tables.Runs, tables.Summary
	experiment, err := audit.New(c.Tables)
	if err != nil {
		t.Fatal(err)
	}
	right := map[[2]string][]string{}
	for _, v := range c.Right {
		key := [2]string{v.Run, v.FindingID}
		right[key] = append(right[key], v.TruthID)
		slices.Sort(right[key])
	}
	return experiment.Overall.Scores, score.Overall(c.measure(t, c.Right, once).Summary).Scores, func(size, seed int) schema.CorrectedScore {
		var labels []audit.Label
		for _, f := range experiment.Draw(size, seed) {
			labels = append(labels, audit.Label{Drawn: f, TruthIDs: right[[2]string{f.Run, f.FindingID}]})
		}
		corrected, _, err := experiment.Correct(labels)
		if err != nil {
			t.Fatal(err)
		}
		return corrected
	}
}

// Simulate draws samples of a size from each case that has more findings than that.
func Simulate(t testing.TB, cases []Case, size, draws int) (r Result) {
	var n float64
	for _, c := range cases {
		if len(c.Findings) <= size {
			continue
		}
		judged, want, correct := c.Prepare(t)
		for seed := range draws {
			got := correct(size, seed)
			n++
			if got.F1Low <= want.F1+1e-9 && want.F1-1e-9 <= got.F1High {
				r.Coverage++
			}
			r.Margin += (got.F1High - got.F1Low) / 2
			r.Error += math.Abs(got.F1 - want.F1)
			r.JudgeError += math.Abs(judged.F1 - want.F1)
		}
	}
	if n == 0 {
		t.Fatalf("no case has more than %d findings", size)
	}
	return Result{100 * r.Coverage / n, 100 * r.Margin / n, 100 * r.Error / n, 100 * r.JudgeError / n}
}

// Check wants a coverage of 92% with 60 labels, at 10 points each way at most; with 30 labels; and with a judge that makes no error.
func Check(t testing.TB, name string, cases []Case, draws int) {
	perfect := slices.Clone(cases)
	for i, c := range perfect {
		perfect[i].Verdicts, perfect[i].Judgings = c.Right, slices.Clone(c.Judgings)
		for j := range c.Judgings {
			perfect[i].Judgings[j].Replicates = 1
		}
	}
	sixty, thirty, faultless := Simulate(t, cases, 60, draws), Simulate(t, cases, 30, draws), Simulate(t, perfect, 60, 3)
	t.Logf("%s\n60 labels: %v\n30 labels: %v\nno error:  %v", name, sixty, thirty, faultless)
	if min(sixty.Coverage, thirty.Coverage) < 92 || sixty.Margin > 10 || faultless.Coverage < 100 || faultless.Margin == 0 || faultless.Error > 1e-9 {
		t.Errorf("%s: the intervals do not hold, or are too wide", name)
	}
}
