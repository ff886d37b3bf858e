package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"assay/internal/command/evaluate"
	"assay/internal/scoring/score"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

// RealVuln's own scorer matches greedily, so it can find fewer pairs, and never more. It also rounds each target's means.
func TestRealVulnAgreesWithItsOwnScorer(t *testing.T) {
	checkout, w := refdata.Path(t, "realvuln"), newWorkspace(t)
	w.assay("evaluate", "--suite", "realvuln", checkout, "-o", "out")
	file, err := os.Open(filepath.Join(checkout, "reference-counts.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	type counts struct{ tp, fp float64 }
	reference := map[string]map[string]map[string]counts{} // by experiment, target and run
	for _, row := range rows[1:] {
		experiment, run, target := row[0], row[1], row[2]
		if reference[experiment] == nil {
			reference[experiment] = map[string]map[string]counts{}
		}
		if reference[experiment][target] == nil {
			reference[experiment][target] = map[string]counts{}
		}
		tp, _ := strconv.ParseFloat(row[3], 64)
		fp, _ := strconv.ParseFloat(row[4], 64)
		reference[experiment][target][run] = counts{tp, fp}
	}

	var same, better int
	var furthest float64
	for experiment, targets := range reference {
		out := w.path("out", experiment, evaluate.OutputsDir)
		for _, m := range rowsIn(t, out, schema.Metrics) {
			switch want, reported := targets[m.Target][m.Run]; {
			case reported != m.Status.Completed():
				t.Errorf("%s, %s, %s is %s", experiment, m.Run, m.Target, m.Status)
			case !reported:
			case want == counts{m.TruePositives, m.FalsePositives}:
				same++
			case want == counts{m.TruePositives - 1, m.FalsePositives + 1}:
				better++
			default:
				t.Errorf("%s, %s, %s: TP %v and FP %v, want %v", experiment, m.Run, m.Target, m.TruePositives, m.FalsePositives, want)
			}
		}

		var total counts
		for _, runs := range targets {
			var sum counts
			for _, c := range runs {
				sum.tp, sum.fp = sum.tp+c.tp, sum.fp+c.fp
			}
			total.tp += math.RoundToEven(sum.tp / float64(len(runs)))
			total.fp += math.RoundToEven(sum.fp / float64(len(runs)))
		}
		got := score.Overall(rowsIn(t, out, schema.Summary))
		f3 := 10 * total.tp / (9*(got.TruePositives+got.FalseNegatives) + total.tp + total.fp)
		t.Logf("%s: F3 %+.2f, precision %+.2f", experiment, 100*(*got.F3-f3), 100*(got.Precision-total.tp/(total.tp+total.fp)))
		furthest = max(furthest, math.Abs(*got.F3-f3))
	}
	if len(reference) != 21 || same != 606 || better != 4 || furthest > 0.01 {
		t.Errorf("%d tools, %d reports with the same counts, %d with one more pair; F3 is up to %.4f off", len(reference), same, better, furthest)
	}
}

func TestScaBenchIsReadFromItsOwnLayout(t *testing.T) {
	printed := newWorkspace(t).assay("check", "--suite", "scabench", refdata.Path(t, "scabench"), "--json").stdout
	got := fromJSON[evaluate.Checked](t, printed)
	if s, e := got.Subsets[0], got.Experiments[0]; s.Targets != 31 || s.Entries != 555 || e.Name != "baseline" || e.Completed != 31 || e.Findings != 1151 {
		t.Errorf("got %+v and %+v", s, e)
	}
}
