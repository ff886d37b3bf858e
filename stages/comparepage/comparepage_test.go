package comparepage

import (
	"bytes"
	"fmt"
	"testing"

	"assay/internal/engine/stage/stagetest"
	"assay/internal/scoring/metric"
	"assay/internal/testkit/browsertest"
	"assay/schema"
)

const titles = ".row bdi"

func name(place int) string {
	if place == 1 {
		return browsertest.Hostile
	}
	return fmt.Sprint("tool-", place)
}

// page compares experiments of which the nth found the entries n and n+1 of five, and matched n-1 elsewhere.
func page(t *testing.T, experiments int, cost *float64) []byte {
	var (
		standings []schema.Standing
		targets   []schema.TargetStanding
		tests     []schema.PairTest
		reaches   []schema.EntryReach
		tables    []stagetest.Table
	)
	for place := range experiments {
		s := schema.Standing{Experiment: name(place), Rank: int64(place + 1), Runs: 2, F1: 1 / float64(place+2), F1Std: new(0.01), TotalCost: cost}
		standings = append(standings, s)
		targets = append(targets, schema.TargetStanding{Experiment: s.Experiment, Target: "shop"})
		for other := place + 1; other < experiments; other++ {
			for _, metric := range []string{"f1_score", "recall"} {
				tests = append(tests, schema.PairTest{
					ExperimentA: s.Experiment, ExperimentB: name(other), Metric: metric, Sentence: fmt.Sprintf("%s of %d and %d.", metric, place, other),
				})
			}
		}
		var assignments []schema.Assignment
		var findings []schema.Finding
		for n := range 5 {
			id := fmt.Sprint(n)
			reach := schema.EntryReach{Experiment: s.Experiment, Target: "shop", TruthID: id, Name: "entry " + id, MatchedElsewhere: n == place-1}
			if n == place || n == place+1 {
				reach.RunsFound = 1
				assignments = append(assignments, schema.Assignment{Run: "r", Target: "shop", FindingID: id, TruthID: id, Outcome: schema.OutcomeTP})
				findings = append(findings, schema.Finding{FindingKey: schema.FindingKey{Run: "r", FindingID: id}, Title: s.Experiment + " saw " + id})
			}
			reaches = append(reaches, reach)
		}
		if len(findings) > 0 {
			tables = append(tables,
				stagetest.Rows(t, schema.Assignments, assignments...).Of(s.Experiment), stagetest.Rows(t, schema.Findings, findings...).Of(s.Experiment))
		}
	}
	return stagetest.Run(t, Stage, nil, append(tables,
		stagetest.Rows(t, schema.Standings, standings...), stagetest.Rows(t, schema.TargetStandings, targets...),
		stagetest.Rows(t, schema.Pairwise, tests...), stagetest.Rows(t, schema.EntryCoverage, reaches...),
		stagetest.Rows(t, schema.Remarks, schema.Remark{Kind: schema.RemarkWarning, Text: "The judges differ."}),
	)...)["report.html"]
}

func TestWithoutCosts(t *testing.T) {
	html := page(t, 2, nil)
	if bytes.Contains(html, []byte("<svg")) || bytes.Contains(html, []byte("$0.00")) || !bytes.Contains(html, []byte("No experiment reported the cost")) {
		t.Errorf("unknown costs are not shown as unknown:\n%s", html)
	}
}

func TestAnIntervalGoesTheWayOfItsWords(t *testing.T) {
	for want, p := range map[string]schema.PairTest{
		"The lead of a lies between -1.00 and +20.00 points (test: some test).": {Difference: 0.1, CILow: new(0.05), TestLow: new(-0.01), TestHigh: new(0.2)},
		"The lead of b lies between +5.00 and +15.00 points (test: some test).": {Difference: -0.1, TestLow: new(-0.15), TestHigh: new(-0.05)},
		"": {Difference: 0.1, TestLow: new(0.05), TestHigh: new(0.15), Support: schema.Incomparable},
	} {
		p.ExperimentA, p.ExperimentB, p.Test = "a", "b", "some_test"
		if got := interval(p); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheHeadlineClaimsOnlyWhatWasTested(t *testing.T) {
	c := comparison{lead: metric.F1, standings: []schema.Standing{{Experiment: "a", Rank: 1, F1: 0.5}, {Experiment: "b", Rank: 2}, {Experiment: "c", Rank: 3}}}
	overB, overC := test{B: 1, support: schema.Supported, aAhead: true}, test{A: 2, support: schema.Supported}
	for want, leading := range map[string][]test{
		", and its lead is too large to be put down to chance.": {overB, overC},
		", but its lead over c could be chance.":                {overB, {A: 2, support: schema.Untestable}},
		", but its score cannot be compared with that of b.":    {{B: 1, support: schema.Incomparable}, overC},
		".": {overC, {A: 1, B: 2, support: schema.Unsettled}},
	} {
		if got := c.headline(tests{leading: leading}); got != "a scores highest (F1\u00a050.0%)"+want {
			t.Errorf("got %q, want it to end %q", got, want)
		}
	}
}

func TestTheHeadlineAgainstAReference(t *testing.T) {
	c := comparison{standings: []schema.Standing{{Experiment: "a"}, {Experiment: "b"}, {Experiment: "c"}}}
	got := c.headline(tests{leading: []test{{B: 1, support: schema.Supported, aAhead: true}, {A: 2, B: 1, support: schema.Unsettled}}})
	if want := "Against b, the score is higher for a; not settled for c."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeadToHead(t *testing.T) {
	b := browsertest.Open(t, page(t, 3, new(2.5)))
	b.Expect("header .warning:not([hidden])", "The judges differ.")
	b.Expect("#ranking td.pinned", name(0), name(1), name(2))
	b.Expect("#ranking a")
	b.Expect(".chips button", "All 5", "Only A 1 (B described 1 of them too)", "Only B 1", "Both 1", "Neither 2")
	b.Click(".about summary")
	b.ExpectWithin(".about", name(0), name(1), "f1_score of 0 and 1.", "recall of 0 and 1.")
	b.Click(".chips .both")
	b.Click(".row summary")
	b.ExpectWithin(".row dd", name(0)+" saw 1", name(1)+" saw 1")
	b.Click(`.chips [value=""]`)
	b.Choose("pairs", "a", name(2))
	b.Search("pairs", `"saw 3"`)
	b.Expect(titles, "entry 3")

	b.Show(page(t, 200, new(2.5)))
	b.ExpectWithin("#pairs .note", "only the tests of F1, for 19900 of 19900 pairs")
	b.Choose("pairs", "a", name(199))
	b.Choose("pairs", "b", name(198))
	b.Click(".about summary")
	b.ExpectWithin(".about", "f1_score of 198 and 199.")
}
