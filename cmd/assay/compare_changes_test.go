package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"assay/internal/scoring/ranking"
	"assay/schema"
)

// leading returns the tests of the metric that ranks, by "a/b".
func leading(t *testing.T, dir string) map[string]schema.PairTest {
	tests := map[string]schema.PairTest{}
	for _, step := range ranking.Steps(rowsIn(t, dir, schema.Pairwise), nil) {
		tests[step.ExperimentA+"/"+step.ExperimentB] = step.PairTest
	}
	return tests
}

func TestOneRunEachIsPairedByTarget(t *testing.T) {
	bed := newTestbed(t, 16, "Flaw")
	bed.experiment("v1", 1, 4)
	bed.experiment("v2", 1.6, 5)
	says(t, bed.assay("compare", "v1", "v2", "-d", "dataset.yaml", "-o", "out", "--no-plots").printed(),
		"v2 finds more than v1: F1 +9.5 points (4.8 to 14.3), at 1.6 times the cost.\nGained 16: Flaw 4 (app1); ")
	if test := leading(t, "out")["v2/v1"]; test.Test != "paired_by_target" || *test.TestP != 2.0/(1<<16) || test.PValue != nil {
		t.Errorf("got %+v", test)
	}
}

func TestAgainstOneCorrectsForThosePairsOnly(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.experiment("all/a", 1, 8, 9, 7)
	bed.experiment("all/b", 1, 5, 4, 6)
	bed.experiment("all/c", 1, 1, 8, 3)
	bed.experiment("all/d", 1, 1, 1, 2)
	for _, reference := range []string{"b", "all/b/"} {
		says(t, bed.assay("compare", "-p", "all", "--against", reference, "-d", "dataset.yaml", "-o", "out", "--no-plots").printed(), "Of 3 pairs", "d finds less than b: F1 -")
		if tests := leading(t, "out"); len(tests) != 3 || math.Abs(*tests["d/b"].TestPHolm-3**tests["d/b"].TestP) > 1e-12 || *tests["d/b"].TestHigh >= 0 {
			t.Errorf("got %+v", tests)
		}
	}
}

func TestTwoFoldersArePairedByName(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.experiment("old/a", 1, 2, 3, 2)
	bed.experiment("old/b", 1, 5, 6, 5)
	bed.experiment("old/gone", 1, 1)
	bed.experiment("new/a", 1, 8, 9, 8)
	bed.experiment("new/b", 1, 4, 5)
	bed.experiment("new/fresh", 1, 1)
	args := []string{"compare", "-p", "new", "--against", "old", "-d", "dataset.yaml", "-o", "out", "--no-plots"}
	says(t, bed.assay(args...).printed(), "not in old: fresh; only in old: gone", "2 runs for new/b", "new/a finds more than old/a", "Gained 6: Flaw 3 (app1)")

	var got struct {
		Changes []ranking.Step `json:"changes"`
		OnlyNew []string       `json:"only_new"`
		OnlyOld []string       `json:"only_old"`
	}
	bed.must(json.Unmarshal([]byte(bed.assay(append(args, "--json")...).stdout), &got))
	if len(got.Changes) != 2 || len(got.Changes[0].Gained) != 6 || got.Changes[1].Lost[0].TruthID != "app1-5" || fmt.Sprint(got.OnlyNew, got.OnlyOld) != "[fresh] [gone]" {
		t.Errorf("got %+v", got)
	}
}

func TestManyExperimentsAreOfferedANarrowerQuestion(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	for i := range manyExperiments {
		dir := fmt.Sprint("all/", i)
		bed.experiment(dir, 1, 1+i%2)
		bed.write(dir+"/experiment.yaml", fmt.Sprintf("agent: a%d\ndate: 2026-11-1%d\n", i%2, i))
	}
	says(t, bed.assay("compare", "-p", "all", "-d", "dataset.yaml", "-o", "out", "--no-plots").printed(), "--by FACTOR or --against NAME")
	says(t, bed.assay("trend", "-p", "all", "--by", "agent", "-d", "dataset.yaml", "-o", "trend", "--no-plots").printed(), "Series", "2026-11-11  a1 ")
}

func TestAStrongModelIsNotCreditedToTheAgentThatUsedIt(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	skill := map[string]int{"small": 1, "mid": 3, "large": 5, "huge": 7}
	for i, name := range []string{"lucky-mid", "lucky-large", "lucky-huge", "lucky-huge", "lucky-huge", "good-small", "good-small", "good-mid", "good-large"} {
		agent, model, _ := strings.Cut(name, "-")
		hits, dir := skill[model], fmt.Sprint("sweep/", i, name)
		if agent == "good" {
			hits += 2
		}
		bed.experiment(dir, 1, hits, hits+1, hits, hits, hits+1)
		bed.write(dir+"/experiment.yaml", "agent: unnamed\n")
	}
	bed.assay("evaluate", "-p", "sweep", "-d", "dataset.yaml", "--no-plots")
	dirs, err := os.ReadDir("sweep")
	bed.must(err)
	for i, dir := range dirs[:9] {
		agent, model, _ := strings.Cut(dir.Name()[1:], "-")
		bed.write("sweep/"+dir.Name()+"/experiment.yaml", fmt.Sprintf("Agent: %s\nmodel: %s\nvendor: %[1]s inc\ndate: 2026-11-0%[3]d\n", agent, model, 1+i%4))
	}

	args := []string{"compare", "-p", "sweep", "--by", "agent", "-o", "out", "--no-plots"}
	says(t, bed.assay(args...).printed(), "they have no vendor in common", "--ignore vendor")
	says(t, bed.assay(append(args, "--ignore", "vendor")...).printed(), "good ranks first", "paired on model", "differ in date and vendor", "leaves out 5good-small", "cost too, are plain means")
	says(t, bed.read("out/report.html"), "cost too, are plain means")
	groups, test := rowsIn(t, "out", schema.Groups), leading(t, "out")["good/lucky"]
	if groups[0].Value != "good" || groups[0].Experiments != 4 || groups[0].F1 > groups[1].F1 || test.Support != schema.Supported || test.Difference <= 0 {
		t.Errorf("got %+v and %+v", groups, test)
	}
	says(t, bed.read("out/ranking.csv"), "\n1,agent,good,4,f1_score,")
	bed.holdsNumbersOnly("out")

	// Editing the file rescores nothing.
	says(t, bed.assay("evaluate", "sweep/0lucky-mid", "-d", "dataset.yaml", "--no-plots").printed(), "Stages:  0 ran")
	if rows := rowsIn(t, "sweep/0lucky-mid/evaluation_outputs", schema.Factors); len(rows) != 4 || rows[3].Value != "2026-11-01" || rows[3].Experiment != "0lucky-mid" {
		t.Errorf("got %+v", rows)
	}
}

func TestLeavingOutATargetWithoutTruthIsIncomparable(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.write("dataset.yaml", bed.read("dataset.yaml")+"- {subset: CLEAN, targets: [{target_id: clean}]}\n")
	bed.experiment("a", 1, 5, 6, 5)
	for run := range 3 {
		bed.attempt(fmt.Sprintf("a/run_%d/clean", run+1), 0, 30, 1)
	}
	bed.assay("evaluate", "a", "-d", "dataset.yaml", "--no-plots")
	bed.assay("evaluate", "a", "-d", "dataset.yaml", "--no-plots", "--targets", "app1", "-o", "part")
	says(t, bed.assay("compare", "a", "part", "-o", "out", "--no-plots").printed(), "different targets or weights", "all but clean for part", "all targets for a", "Differs in")
	if test := leading(t, "out")["part/a"]; test.Support != schema.Incomparable || test.TestLow != nil {
		t.Errorf("got %+v", test)
	}
	for _, file := range []string{"comparison.md", "ranking.md", "ranking.tex", "report.html"} {
		says(t, bed.read("out/"+file), "Differs in")
	}
}
