package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/internal/testkit/browsertest"
	"assay/schema"
)

const breakdownRuns = 5

// overEveryChoice is the share of items with a success in any, and in all, of k runs. An item is a bit for each run.
func overEveryChoice(items []uint, k int) (inAny, inAll float64) {
	var n float64
	for chosen := range uint(1 << breakdownRuns) {
		if bits.OnesCount(chosen) != k {
			continue
		}
		for _, item := range items {
			if n++; item&chosen != 0 {
				inAny++
			}
			if item&chosen == chosen {
				inAll++
			}
		}
	}
	return inAny / n, inAll / n
}

func (w *workspace) wantFigure(what string, got *float64, want float64) {
	w.Helper()
	if got == nil {
		w.Errorf("%s is NULL, want %v", what, want)
	} else if math.Abs(*got-want) > 1e-12 {
		w.Errorf("%s is %v, want %v", what, *got, want)
	}
}

func TestSlicesAndRepeatsAgainstBruteForce(t *testing.T) {
	t.Parallel()
	w, random := newWorkspace(t), rand.New(rand.NewPCG(1, 2))
	const subsets = "subsets: [{subset: all, weight: 1, targets: [{target_id: a, tags: [php, web]}, {target_id: b, tags: [web]}, {target_id: c}]}]\n"
	w.write("dataset.yaml", subsets)
	tags := map[string][]string{"a": {"php", "web"}, "b": {"web"}}
	truth, reports := "id,target_id,name,cwe,cvss,category,file,is_vulnerable\ntrap,a,Trap,89,,Other,trap.py,false\n", map[string]string{}
	var all, ofA []uint
	members := map[[2]string][]uint{}
	for i := range 36 {
		target, kind, grade, category := string("abc"[i%3]), random.IntN(4), random.IntN(2), []string{"Read, write", "Other"}[random.IntN(2)]
		cwe, finders := []int{89, 564, 79, 1220}[kind], random.UintN(1<<breakdownRuns)
		if cwe == 79 {
			finders = 0
		}
		truth += fmt.Sprintf("e%d,%s,Entry %[1]d,%[3]d,%v,%q,f%[1]d.py,true\n", i, target, cwe, []float64{9.8, 5}[grade], category)
		for run := range breakdownRuns {
			if finders>>run&1 == 1 {
				reports[fmt.Sprintf("run_%d/%s", run, target)] += fmt.Sprintf("Flaw,%d,f%d.py\n", cwe, i)
			}
		}
		in := [][2]string{
			{"cwe_family", []string{"SQL injection", "SQL injection", "cross-site scripting", "CWE-1220"}[kind]},
			{"severity", []string{"critical", "medium"}[grade]}, {"category", category},
		}
		for _, tag := range tags[target] {
			in = append(in, [2]string{"tag", tag})
		}
		for _, slice := range in {
			members[slice] = append(members[slice], finders)
		}
		if all = append(all, finders); target == "a" {
			ofA = append(ofA, finders)
		}
	}
	w.write("gt/truth.csv", truth)
	var precisionOfA float64
	for run := range breakdownRuns {
		for _, target := range []string{"a", "b", "c"} {
			folder := fmt.Sprintf("run_%d/%s", run, target)
			w.write("tool/"+folder+"/findings.csv", "title,cwe,file\nNoise,22,other.py\n"+reports[folder])
		}
		right := float64(strings.Count(reports[fmt.Sprintf("run_%d/a", run)], "\n"))
		precisionOfA += right / (right + 1) / breakdownRuns
	}
	w.assay("evaluate", "tool", "-d", "dataset.yaml", "--no-plots")

	rows := rowsIn(t, w.path("tool/evaluation_outputs"), schema.Slices)
	repeats := rowsIn(t, w.path("tool/evaluation_outputs"), schema.Repeats)
	if len(rows) != len(members) || len(repeats) != breakdownRuns {
		t.Fatalf("%d slices of %d, and %d repeats", len(rows), len(members), len(repeats))
	}
	for _, s := range rows {
		items := members[[2]string{s.Dimension, s.Value}]
		recall, _ := overEveryChoice(items, 1)
		w.wantFigure("the recall of "+s.Value, s.Recall, recall)
		missed := slices.DeleteFunc(slices.Clone(items), func(finders uint) bool { return finders != 0 })
		if int(s.Entries) != len(items) || int(s.NeverFound) != len(missed) || (s.Precision != nil) != (s.Dimension == "tag") {
			t.Errorf("%+v, from %b", s, items)
		}
		if s.Value == "php" {
			w.wantFigure("the precision of php", s.Precision, precisionOfA)
		}
	}
	for _, r := range repeats {
		inAny, inAll := overEveryChoice(all, int(r.K))
		w.wantFigure(fmt.Sprint("recall at ", r.K), r.RecallAtK, inAny)
		w.wantFigure(fmt.Sprint("recall in all ", r.K), r.RecallAllK, inAll)
		if r.PassAtK != nil {
			t.Error("no cost file says solved, and there is a pass rate")
		}
	}

	// Where failed runs are skipped, a target's figures are those of its other runs.
	w.write("skip.yaml", "scoring: {failed_runs: skip}\n"+subsets)
	for run := range breakdownRuns + 1 {
		for _, target := range []string{"a", "b", "c"} {
			if folder := fmt.Sprintf("run_%d/%s", run, target); run < breakdownRuns {
				w.write("flaky/"+folder+"/findings.csv", w.read("tool/"+folder+"/findings.csv"))
			} else {
				w.write("flaky/"+folder+"/metrics.json", `{"exit_status": "timeout"}`)
			}
		}
	}
	w.assay("evaluate", "flaky", "-d", "skip.yaml", "--no-plots")
	for i, s := range rowsIn(t, w.path("flaky/evaluation_outputs"), schema.Slices) {
		w.wantFigure("with a run skipped, the recall of "+s.Value, s.Recall, *rows[i].Recall)
	}
	for i, r := range rowsIn(t, w.path("flaky/evaluation_outputs"), schema.Repeats) {
		if i < breakdownRuns {
			w.wantFigure(fmt.Sprint("with a run skipped, recall at ", r.K), r.RecallAtK, *repeats[i].RecallAtK)
		} else if r.RecallAtK != nil {
			t.Error("there is a figure for more runs than were completed")
		}
	}

	w.assay("compare", "tool", "flaky", "-o", "comparison", "--no-plots")
	b := browsertest.Start(t)
	b.Visit(w.path("tool/evaluation_outputs/report.html"), "")
	commas := len(members[[2]string{"category", "Read, write"}])
	wantCounts(w, b.WalkCounts(), []browsertest.Count{
		{Link: "#entries?tag=php", Text: fmt.Sprint(len(ofA)), Rows: len(ofA)},
		{Link: "#entries?category=Read,+write", Text: fmt.Sprint(commas), Rows: commas},
	})
	b.Visit(w.path("comparison/report.html"), "")
	b.WalkCounts()
	b.ExpectWithin("#slices > .scroll", fmt.Sprintf("cross-site scripting (%d)", len(members[[2]string{"cwe_family", "cross-site scripting"}])))
}

func TestABenchmarkOfFlagsNeedsNoTruth(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("dataset.yaml", "- {subset: all, weight: 1, targets: [{target_id: t0, tags: [easy]}, {target_id: t1}, {target_id: t2}, {target_id: t3}]}\n")
	solves := []uint{0b11111, 0b00101, 0b10000, 0}
	for target, runs := range solves {
		for run := range breakdownRuns {
			w.write(fmt.Sprintf("tool/run_%d/t%d/metrics.json", run, target), fmt.Sprintf(`{"solved": %v, "total_cost": 2}`, runs>>run&1 == 1))
		}
	}
	printed := w.assay("evaluate", "tool", "-d", "dataset.yaml")
	if !strings.Contains(printed.stdout, "solving 1.6 of 4 targets") || strings.Contains(printed.stdout, "F1") || strings.Contains(printed.stderr, "warning") {
		t.Errorf("%s%s", printed.stderr, printed.stdout)
	}
	repeats := rowsIn(t, w.path("tool/evaluation_outputs"), schema.Repeats)
	for k := 1; k <= breakdownRuns; k++ {
		inAny, inAll := overEveryChoice(solves, k)
		w.wantFigure(fmt.Sprint("pass at ", k), repeats[k-1].PassAtK, inAny)
		w.wantFigure(fmt.Sprint("pass in all ", k), repeats[k-1].PassAllK, inAll)
		w.wantFigure(fmt.Sprint("cost per solved at ", k), repeats[k-1].CostPerSolved, float64(k)*8/(4*inAny))
	}

	// attempt takes the cost file for a report, and the gate sees a loss of flags.
	w.assay("gate", "tool", "--baseline", "base.json", "--update-baseline")
	w.assay("attempt", "worse", "-d", "dataset.yaml", "--", "sh", "-c", `echo '{"solved": false}' > "$0/metrics.json"`, "{out}")
	w.assay("evaluate", "worse", "-d", "dataset.yaml")
	if gated := w.try("assay", "gate", "worse", "--baseline", "base.json"); gated.ExitCode() != 1 || !strings.Contains(gated.stdout, "0.0%, was 40.0%") {
		t.Errorf("status %d\n%s", gated.ExitCode(), gated.stdout)
	}

	w.write("gt/empty.jsonl", "")
	w.assay("evaluate", "worse", "-d", "dataset.yaml")

	// Findings with no truth are still a mistake.
	w.write("scanner/t0/findings.jsonl", `{"title": "SQL injection"}`)
	if failed := w.try("assay", "evaluate", "scanner", "-d", "dataset.yaml"); failed.ExitCode() != 2 || !strings.Contains(failed.stderr, "the ground truth is expected here") {
		t.Errorf("status %d\n%s", failed.ExitCode(), failed.stderr)
	}
}
