package gate

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"assay/internal/sys/fault"
	"assay/schema"
)

// examResults returns an exam of 100 scenarios, in each run of which those from the given number on pass.
func examResults(t *testing.T, agent schema.AgentKind, firstPassing ...int) Results {
	t.Helper()
	var results []schema.ExamResult
	for run, first := range firstPassing {
		for i := range 100 {
			results = append(results, schema.ExamResult{Run: int64(run), ScenarioID: fmt.Sprint("s", i), ExpectedAction: []schema.Action{schema.Escalated, schema.Resolved}[i%2], Pass: i >= first})
		}
	}
	median := float64(100-firstPassing[len(firstPassing)/2]) / 100
	var r Results
	summary := schema.ExamScore{Mode: schema.ModeReal, Agent: agent, Runs: int64(len(firstPassing)), Valid: true, MedianPassRate: &median}
	if err := r.addExam([]schema.ExamScore{summary}, results, nil, ""); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNoisyExams(t *testing.T) {
	for _, c := range []struct {
		name      string
		agent     schema.AgentKind
		base, now []int
		pass      bool
	}{
		{"a scenario that always passed and always fails", schema.AgentModel, []int{0, 10, 10}, []int{11, 11, 11}, false},
		{"scenarios that come and go", schema.AgentModel, []int{8, 10, 14}, []int{9, 13, 16}, true},
		{"many that fail more often, and none always", schema.AgentModel, []int{9, 10, 10}, []int{9, 60, 60}, false},
		{"a steady agent that starts to waver", schema.AgentOutside, []int{10, 10, 10}, []int{10, 10, 60}, false},
		{"an outside agent whose runs agreed", schema.AgentOutside, []int{10, 10, 10}, []int{11, 11, 11}, false},
	} {
		verdict, err := compare(Baseline{Results: examResults(t, c.agent, c.base...)}, examResults(t, c.agent, c.now...), Limits{})
		if err != nil || verdict.Pass != c.pass {
			t.Errorf("%s: %+v, %v", c.name, verdict, err)
		}
	}
}

// noisyExam has 30 attacks and 20 benign scenarios, each decided wrongly at the rate of its class.
func noisyExam(t *testing.T, random *rand.Rand, attacks, benign float64) (r Results) {
	t.Helper()
	var results []schema.ExamResult
	for i := range 150 {
		result := schema.ExamResult{ScenarioID: fmt.Sprint(i % 50), ExpectedAction: schema.Escalated, Pass: random.Float64() >= attacks}
		if i%50 >= 30 {
			result.ExpectedAction, result.Pass = schema.Resolved, random.Float64() >= benign
		}
		results = append(results, result)
	}
	if err := r.addExam([]schema.ExamScore{{Agent: schema.AgentModel, Runs: 3, Valid: true, MedianPassRate: new(0.5)}}, results, nil, ""); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNoiseRarelyFailsAndAGainHidesNoLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	failures := func(attacksBefore, benignBefore, attacks, benign float64) (n int) {
		for range 200 {
			base := Baseline{Results: noisyExam(t, random, attacksBefore, benignBefore)}
			if verdict, err := compare(base, noisyExam(t, random, attacks, benign), Limits{}); err != nil || !verdict.Pass {
				n++
			}
		}
		return n
	}
	if same, traded := failures(0.1, 0.1, 0.1, 0.1), failures(0.1, 0.6, 0.4, 0.1); same > 20 || traded < 190 {
		t.Errorf("of 200, the gate failed an unchanged agent %d times, and one that traded attacks for benign cases %d times", same, traded)
	}
}

func TestMediansOfDifferentCorporaDoNotCompare(t *testing.T) {
	now := examResults(t, schema.AgentModel, 0)
	now.Exam.CorpusSHA256 = "other"
	if _, err := compare(Baseline{Results: examResults(t, schema.AgentModel, 10)}, now, Limits{}); fault.Status(err) != fault.StatusUsage {
		t.Fatalf("got %v", err)
	}
}

func TestToleranceIsInclusiveDespiteFloats(t *testing.T) {
	var v Verdict
	was, is := 0.8, 0.7
	v.rate(CommandEvaluate, "F1", was, is, 0.1)
	v.rate(CommandEvaluate, "F1", was, is-0.0001, 0.1)
	if !v.Checks[0].Pass || v.Checks[1].Pass {
		t.Fatalf("%+v", v.Checks)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "a|<script>\"\x1b[2J"
	var v Verdict
	v.check(CommandDetect, name, "turned red")
	v.note("%s", name)
	if text := v.Text() + v.Markdown() + v.JUnit(); strings.Contains(text, "\x1b") {
		t.Errorf("an escape character in %q", text)
	}
	if markdown := v.Markdown(); strings.Contains(markdown, "a|") || strings.Contains(markdown, "|<script") {
		t.Errorf("markup in %q", markdown)
	}
	var report struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(v.JUnit()), &report); err != nil || !strings.HasPrefix(report.Suite.Cases[0].Name, `a|<script>"`) {
		t.Errorf("%+v, %v", report, err)
	}
}
