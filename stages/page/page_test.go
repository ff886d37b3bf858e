package page

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"assay/internal/engine/stage"
	"assay/internal/engine/stage/stagetest"
	"assay/internal/testkit/browsertest"
	"assay/schema"
)

const titles = "#findings .row bdi"

// experiment builds the tables of one run's findings and misses at a time.
type experiment struct {
	overall     schema.ScopeScore
	judge       string
	findings    []schema.Finding
	verdicts    []schema.Verdict
	assignments []schema.Assignment
}

func (e *experiment) find(run, title string, outcome schema.Outcome, matches ...string) {
	key := schema.FindingKey{Run: run, Subset: "web", Target: "shop", FindingID: fmt.Sprint("f", len(e.findings))}
	e.findings = append(e.findings, schema.Finding{FindingKey: key, Title: title, Description: strings.Repeat(title+" in detail. ", 40)})
	a := schema.Assignment{Run: run, Replicate: 1, Subset: key.Subset, Target: key.Target, FindingID: key.FindingID, Outcome: outcome}
	decision := schema.Match
	switch outcome {
	case schema.OutcomeTP:
		a.TruthID = matches[0]
	case schema.OutcomeDuplicate:
		a.DuplicateOf = matches[0]
	case schema.OutcomeUndecided:
		decision = schema.Undecided
	}
	e.assignments = append(e.assignments, a)
	for _, id := range matches {
		e.verdicts = append(e.verdicts, schema.Verdict{
			Run: run, Replicate: 1, Target: key.Target, FindingID: key.FindingID, TruthID: id, Verdict: decision, Judge: e.judge, Reason: "why " + id,
		})
	}
}

func (e *experiment) miss(run, id string, elsewhere bool) {
	e.assignments = append(e.assignments, schema.Assignment{
		Run: run, Replicate: 1, Subset: "web", Target: "shop", TruthID: id, Outcome: schema.OutcomeFN, MatchedElsewhere: elsewhere,
	})
}

func (e *experiment) tables(t testing.TB) []stagetest.Table {
	subset := e.overall
	subset.Scope = "web"
	entry := func(id, name string) schema.TruthEntry {
		return schema.TruthEntry{Subset: "web", Target: "shop", TruthID: id, Name: name, IsVulnerable: true}
	}
	pooled := e.assignments[0]
	return []stagetest.Table{
		stagetest.Rows(t, schema.Summary, subset, e.overall),
		stagetest.Rows(t, schema.RunScores, schema.RunScore{Run: "run_1", Scope: schema.Unweighted}, schema.RunScore{Run: "run_2", Scope: schema.Unweighted}),
		stagetest.Rows(t, schema.Metrics, schema.TargetMetrics{Run: "run_1", Replicate: 1, Target: "shop", Status: schema.StatusOK},
			schema.TargetMetrics{Run: "run_2", Replicate: 1, Target: "blog", Status: schema.StatusMissing}),
		stagetest.Rows(t, schema.Judgings, schema.Judging{Caveat: "This judge guesses."}),
		stagetest.Rows(t, schema.Truth, entry("sqli", "SQL injection"), entry("auth", "Login bypass"), entry("xss", "Stored XSS")),
		stagetest.Rows(t, schema.Findings, e.findings...),
		stagetest.Rows(t, schema.Verdicts, e.verdicts...),
		stagetest.Rows(t, schema.Assignments, e.assignments...),
		stagetest.Rows(t, schema.CumulativeAssignments, pooled),
	}
}

func (e *experiment) page(t testing.TB, more ...stagetest.Table) []byte {
	return stagetest.Run(t, Stage, stage.Params{"experiment": browsertest.Hostile}, append(e.tables(t), more...)...)["report.html"]
}

func twoRuns() *experiment {
	e := &experiment{overall: schema.ScopeScore{
		Scope: schema.Unweighted, Runs: 2, MissingTargets: 1, Basis: schema.Basis{Judge: "offline", Undecided: 1},
		Scores: schema.Scores{
			TruePositives: 1, FalsePositives: 1, FalseNegatives: 2, MatchedElsewhere: 0.5, F1: 0.4, F1IfNoMatch: 0.35, F1IfMatch: 0.5,
			Severity: 30, SeverityMin: 15, SeverityMax: 50, StrictF1: 0.25,
		},
		Spread: schema.Spread{F1Std: 0.05},
	}}
	e.find("run_1", "Quote breaks the login", schema.OutcomeTP, "sqli", "auth")
	e.find("run_1", browsertest.Hostile+"\u202e", schema.OutcomeFP)
	e.miss("run_1", "auth", true)
	e.miss("run_1", "xss", false)
	e.find("run_2", "Script in a review", schema.OutcomeTP, "xss")
	e.find("run_2", "Script in a comment", schema.OutcomeDuplicate, "xss")
	e.find("run_2", "Banner shows a version", schema.OutcomeFP)
	e.find("run_2", "Odd redirect", schema.OutcomeUndecided, "auth")
	e.miss("run_2", "sqli", false)
	e.miss("run_2", "auth", false)
	return e
}

func TestSaysWhatTheScoresRestOn(t *testing.T) {
	page := twoRuns().page(t)
	for _, want := range []string{
		"Judge: offline", "This judge guesses.", "1 pair undecided", "35.0% with all of them as no match",
		"1 missing target", "blog in run_2", "range 15 to 50", "strict F1 25.0%", "no cost was reported",
	} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page does not say %q", want)
		}
	}
	for _, unwanted := range []string{"NaN", "$0.00", "<img", "http://", "https://"} {
		if bytes.Contains(page, []byte(unwanted)) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	if !bytes.Equal(page, twoRuns().page(t)) {
		t.Error("two runs gave different pages")
	}
}

func TestOnlyAJudgesWordsAreItsReason(t *testing.T) {
	for judge, want := range map[string]string{
		"llm": `"reason":"why xss"`, "recorded": `"remark":"A match, as EthiBench`, "override": `"remark":"A match, by a review: why xss"`,
	} {
		e := &experiment{overall: twoRuns().overall, judge: judge}
		e.find("run_1", "Script in a review", schema.OutcomeTP, "xss")
		if page := e.page(t); !bytes.Contains(page, []byte(want)) || judge != "llm" && bytes.Contains(page, []byte(`"reason":`)) {
			t.Errorf("%s: the page lacks %s, or has a reason", judge, want)
		}
	}
}

func TestAPartOfTheCostIsNoTotal(t *testing.T) {
	page := twoRuns().page(t,
		stagetest.Rows(t, schema.CostSummary, schema.ExperimentCost{Unpriced: 2}),
		stagetest.Rows(t, schema.TargetCosts, schema.TargetCost{Target: "shop", Spend: schema.Spend{TotalCost: new(1.5)}}))
	for _, want := range []string{"known for some targets only", "No cost was reported for 2 attempts", "$1.50"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page does not say %q", want)
		}
	}
}

func flood(findings int) *experiment {
	e := twoRuns()
	for i := range findings {
		e.find("run_1", fmt.Sprint("Noise number ", i), schema.OutcomeFP)
	}
	e.find("run_1", "The last word", schema.OutcomeDuplicate, "sqli")
	return e
}

func TestAFloodIsListedWhole(t *testing.T) {
	page := flood(12_000).page(t)
	if len(page) > textBudget+4<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
	b := browsertest.Open(t, page)
	b.Expect("h1", browsertest.Hostile)
	b.Expect("#findings .more", "Showing 50 of 12,011. Show more")
	b.Click("#findings .more")
	b.Reload()
	b.Expect("#findings .more", "Showing 550 of 12,011. Show more")
	b.Search("findings", `"number 1199"`)
	b.Expect(titles, "Noise number 1199")
	b.Search("findings", "onerror")
	b.Expect(titles, browsertest.Hostile+`\u202e`)
	b.Click("#findings .row summary")
	b.ExpectWithin("#findings .row dl", browsertest.Hostile)
}

func BenchmarkPage(b *testing.B) {
	for _, findings := range []int{200, 100_000} {
		b.Run(fmt.Sprint(findings, " findings"), func(b *testing.B) {
			tables := flood(findings).tables(b)
			b.ReportAllocs()
			for b.Loop() {
				stagetest.Run(b, Stage, nil, tables...)
			}
		})
	}
}
