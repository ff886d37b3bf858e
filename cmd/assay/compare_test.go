package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/schema"
)

func TestCompareClaimsOnlyWhatTheRunsSupport(t *testing.T) {
	for _, c := range []struct {
		name    string
		a, b    []int
		support schema.Support
		words   string
	}{
		{"a clear gap", []int{9, 10, 9}, []int{2, 3, 2}, schema.Supported, "The runs support that a has higher F1 than b, by 58.88 points"},
		{"one side varies", []int{9, 10, 9}, []int{2, 2, 2}, schema.Supported, "The runs support that a has higher F1"},
		{"noise", []int{4, 8, 6}, []int{7, 3, 5}, schema.Unsettled, "could be chance"},
		{"equal means", []int{4, 8}, []int{8, 4}, schema.Unsettled, "a and b have the same mean F1."},
		{"one run each", []int{10}, []int{1}, schema.Untestable, "No test is possible: each has only one run."},
		{"one run of one", []int{10, 9}, []int{1}, schema.Untestable, "b has only one run."},
		{"no variance", []int{7, 7, 7}, []int{1, 1, 1}, schema.Untestable, "neither has any variance in F1"},
		{"no findings", []int{0, 0}, []int{0, 0}, schema.Untestable, "a and b have the same mean F1. No test is possible"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bed := newTestbed(t, 1, "Flaw")
			bed.experiment("a", 0, c.a...)
			bed.experiment("b", 0, c.b...)
			printed := bed.assay("compare", "b", "a", "-d", "dataset.yaml", "-o", "out").printed()
			test := rowsIn(t, "out", schema.Pairwise)[0]
			untested := test.PValue == nil && test.PHolm == nil && test.CohensD == nil && test.CILow == nil && test.CIHigh == nil
			if test.Support != c.support || untested != (c.support == schema.Untestable) {
				t.Errorf("got %+v, want %s", test, c.support)
			}
			says(t, test.Sentence, c.words)
			for _, output := range []string{printed, bed.read("out/comparison.md"), bed.read("out/pairwise_comparison.md"), bed.read("out/pairwise_comparison.tex")} {
				says(t, output, c.words, "The cost of each experiment is unknown")
			}
			bed.holdsNumbersOnly("out")
		})
	}
}

func TestCompareCorrectsForTheNumberOfPairs(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.experiment("all/a", 1, 8, 9, 7)
	bed.experiment("all/b", 1, 5, 4, 6)
	says(t, bed.assay("compare", "-p", "all", "-d", "dataset.yaml", "-o", "out", "--no-plots").printed(), "The runs support that a has higher F1 than b")

	bed.experiment("all/c", 1, 1, 8, 3)
	bed.experiment("all/d", 1, 7, 2, 3)
	says(t, bed.assay("compare", "-p", "all", "-d", "dataset.yaml", "-o", "out", "--no-plots").printed(), "do not establish its lead over any other", "would pass a test alone")
	if test := rowsIn(t, "out", schema.Pairwise)[0]; *test.PValue >= 0.05 || *test.PHolm != 6**test.PValue || *test.RunsNeeded <= 3 {
		t.Errorf("got %s", test.Sentence)
	}
}

func TestAnUnknownCostIsNeverTheCheapest(t *testing.T) {
	bed := newTestbed(t, 2, "Flaw")
	bed.experiment("all/unpriced", 0, 10)
	bed.experiment("all/half-priced", 0, 9)
	bed.attempt("all/half-priced/run_1/app1", 9, 0, 0.01)
	bed.experiment("all/best", 5, 8)
	bed.experiment("all/dearer-twin", 6, 8)
	bed.experiment("all/cheap", 1, 4)
	bed.experiment("all/cheap-twin", 1, 4)
	bed.experiment("all/worse-twin", 1, 3)
	says(t, bed.assay("compare", "-p", "all", "-d", "dataset.yaml", "-o", "out").printed(),
		"among those of known cost, unbeaten on F1 and cost together: best, cheap and cheap-twin.", "The cost of unpriced and half-priced is unknown")

	var got []string
	for _, row := range rowsIn(t, "out", schema.Standings) {
		got = append(got, fmt.Sprintf("%d %s %t %s", row.Rank, row.Experiment, row.Frontier != nil, row.BeatenBy))
	}
	says(t, strings.Join(got, "|"),
		"1 unpriced false |2 half-priced false |3 best true |3 dearer-twin true best|5 cheap true |5 cheap-twin true |7 worse-twin true cheap")
}

func TestCompareCountsWhoFoundWhat(t *testing.T) {
	bed := newTestbed(t, 2, "Flaw")
	bed.experiment("a", 1, 3, 6)
	bed.experiment("b", 1, 2, 2)
	bed.attempt("b/run_2/app2", 7, 0, 1)
	bed.assay("compare", "a", "b", "-d", "dataset.yaml", "-o", "out", "--no-plots")
	want := schema.PairFound{ExperimentA: "a", ExperimentB: "b", OnlyA: 4, OnlyB: 1, Both: 8, Neither: 7}
	if got := rowsIn(t, "out", schema.PairCoverage); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	says(t, bed.read("out/pairwise_comparison.md"), "only by a: 4\n\n- app1: Flaw 2 (2 runs)\n", "only by b: 1\n\n- app2: Flaw 6 (1 run)\n", "by both: 8\n")
}

// linkMany evaluates a few experiments, and links to their results from many folders in "many".
func (bed testbed) linkMany(names int) {
	const few = 8
	bed.crowd("few", few)
	bed.assay("evaluate", "-p", "few", "-d", "dataset.yaml", "--no-plots", "--judge", "rules")
	for i := range names {
		dir := fmt.Sprint("many/tool", i)
		bed.write(dir+"/README", "")
		if err := os.Symlink(filepath.Join("..", "..", "few", fmt.Sprint("tool", i%few), "evaluation_outputs"), filepath.Join(dir, "evaluation_outputs")); err != nil {
			bed.Skip(err)
		}
	}
}

func TestCompareTwoHundredExperiments(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.linkMany(200)
	printed := bed.assay("compare", "-p", "many", "-o", "out").printed()
	says(t, printed, "Of 19,900 pairs", "and 180 more")
	if lines := strings.Count(printed, "\n"); lines > 40 {
		t.Errorf("printed %d lines", lines)
	}
	tests := rowsIn(t, "out", schema.Pairwise)
	if pairs := len(rowsIn(t, "out", schema.PairCoverage)); pairs != 19900 || len(tests) != 6*pairs {
		t.Errorf("%d pairs, %d tests", pairs, len(tests))
	}
	for _, test := range tests {
		if (test.Support == schema.Supported) != (test.TestPHolm != nil && *test.TestPHolm < 0.05) ||
			(test.Support == schema.Supported) != (test.TestLow != nil && (*test.TestLow > 0 || *test.TestHigh < 0)) {
			t.Fatalf("%s: %s", test.Support, test.Sentence)
		}
	}
	bed.holdsNumbersOnly("out")
}

func TestNamesStayTextAndTheLaTeXCompiles(t *testing.T) {
	const entry = `<script>alert(1)</script> | **bold** [link](x) \input{x}`
	bed := newTestbed(t, 1, entry)
	bed.experiment(`all/50% $x_1^2$ & #1 {~} \end{document}`, 1, 9, 8)
	bed.experiment("all/<img src=x> | **b** `c` [d](e)", 2, 5, 7)
	bed.experiment("all/模型 naïve \x1b[31m", 0, 3)
	bed.experiment("all/"+strings.Repeat("LongName", 25), 3, 1, 2)
	if printed := bed.assay("compare", "-p", "all", "-d", "dataset.yaml", "-o", "out").printed(); strings.Contains(printed, "\x1b") {
		t.Errorf("an escape code reached the terminal: %q", printed)
	}
	for _, file := range []string{"comparison.md", "pairwise_comparison.md", "cumulative-analysis/comparison.md"} {
		for _, markup := range []string{"<img", "<script", "**b", "[d](e)", "[link](x)", "`c`", "\x1b"} {
			if strings.Contains(bed.read("out/"+file), markup) {
				t.Errorf("%s holds %q", file, markup)
			}
		}
	}
	says(t, bed.read("out/pairwise_comparison.md"), `&lt;script&gt;alert(1)&lt;/script&gt; \| \*\*bold\*\*`)

	needProgram(t, "pdflatex")
	latex := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "pairwise_comparison.tex")
	latex.Dir = "out"
	if log, err := latex.CombinedOutput(); err != nil || strings.Contains(string(log), "Overfull") {
		t.Errorf("pdflatex: %v\n%s", err, log)
	}
}

// BenchmarkCompare makes a comparison anew, with its plots and its report, from evaluated experiments.
func BenchmarkCompare(b *testing.B) {
	for _, experiments := range []int{9, 200} {
		b.Run(fmt.Sprint("experiments=", experiments), func(b *testing.B) {
			bed := newTestbed(b, 3, "Flaw")
			bed.linkMany(experiments)
			for b.Loop() {
				bed.assay("compare", "-p", "many", "-o", b.TempDir(), "--force")
			}
		})
	}
}

// BenchmarkSubset searches the subsets of 20 targets for nine evaluated experiments.
func BenchmarkSubset(b *testing.B) {
	bed := newTestbed(b, 20, "Flaw")
	bed.crowd("all", 9)
	bed.assay("evaluate", "-p", "all", "-d", "dataset.yaml", "--no-plots", "--judge", "rules")
	for _, method := range []string{"pearson", "spearman"} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				bed.assay("subset", "-p", "all", "-r", "0.7", "-m", method, "--force")
			}
		})
	}
}
