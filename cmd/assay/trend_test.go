package main

import (
	"fmt"
	"strings"
	"testing"

	"assay/internal/testkit/browsertest"
	"assay/schema"
)

// history writes versions of one tool whose names are not in the order of their dates.
func (bed testbed) history() {
	for _, v := range []struct {
		name, date string
		hits       []int
	}{
		{"zebra", "2026-11-02", []int{2, 3, 2}},
		{"yak", "3 Nov 2026", []int{3, 2, 3}},
		{"mole", "2026-11-03T09:30:00Z", []int{8, 9, 8}},
		{"ant", "2026-12-01", []int{4, 5, 4}},
	} {
		bed.experiment("all/"+v.name, float64(v.hits[0]), v.hits...)
		bed.write("all/"+v.name+"/experiment.yaml", "date: "+v.date+"\n")
	}
	bed.experiment("all/undated", 1, 5)
}

func TestTrendTestsEachStepInTheOrderOfDates(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	bed.history()
	args := []string{"trend", "-p", "all", "-d", "dataset.yaml", "-o", "out"}
	says(t, bed.assay(args...).printed(), "no date in experiment.yaml: undated", "Of 3 steps in F1, the runs support 1 rise and 1 fall.",
		"2026-12-01: ant finds less than mole", "Lost 4: Flaw 5 (app1)")
	var got []string
	for _, p := range rowsIn(t, "out", schema.Trend) {
		if *p.ScoreLow >= p.Score || *p.ScoreHigh <= p.Score {
			t.Errorf("%s: %v is not within %v and %v", p.Experiment, p.Score, *p.ScoreLow, *p.ScoreHigh)
		}
		if got = append(got, p.Experiment); p.Previous != "" {
			got = append(got, fmt.Sprintf("(%s +%d -%d)", p.Support, *p.Gained, *p.Lost))
		}
	}
	says(t, strings.Join(got, " "), "zebra yak (unsettled +0 -0) mole (supported +6 -0) ant (supported +0 -4)")
	says(t, bed.read("out/plots/trend.png"), "PNG")
	bed.holdsNumbersOnly("out")

	bed.write("all/ant/experiment.yaml", "date: 03/04/2026\n")
	says(t, bed.try(bed.program, args...).stderr, "experiment.yaml", "is ambiguous")

	b := browsertest.Open(t, []byte(bed.read("out/report.html")))
	b.Click(`#trend a[href$="show=lost&step=ant"]`)
	b.ExpectWithin("#entries-list", "4 changes", "Flaw 8", "before, found in 1 of 3 runs")
	b.Resize(390)
	b.ExpectFits()
}

func TestATrendOfOneDayNamesItsExperiments(t *testing.T) {
	bed := newTestbed(t, 1, "Flaw")
	for i, name := range []string{"morning", "noon"} {
		bed.experiment("all/"+name, 1, 2+i, 3+i, 2+i)
		bed.write("all/"+name+"/experiment.yaml", "date: 2026-11-02\n")
	}
	bed.assay("evaluate", "-p", "all", "-d", "dataset.yaml", "--no-plots")
	bed.assay("trend", "-p", "all", "-o", "out", "--no-plots")
	page := bed.read("out/report.html")
	says(t, page, ">morning</text>", ">noon</text>")
	if strings.Contains(page, "2026-11-02 to") {
		t.Error("the page gives one day as a span")
	}
}
