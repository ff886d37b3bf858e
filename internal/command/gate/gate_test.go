package gate

import (
	"encoding/xml"
	"fmt"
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
			results = append(results, schema.ExamResult{Run: int64(run), ScenarioID: fmt.Sprint("s", i), Pass: i >= first})
		}
	}
	median := float64(100-firstPassing[len(firstPassing)/2]) / 100
	var r Results
	summary := schema.ExamScore{Mode: schema.ModeReal, Agent: agent, Runs: int64(len(firstPassing)), Valid: true, MedianPassRate: &median, NoiseBandPP: 8}
	if err := r.addExam([]schema.ExamScore{summary}, results, nil); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestExamAgainstTheNoiseBand(t *testing.T) {
	for _, c := range []struct {
		name      string
		agent     schema.AgentKind
		base, now []int
		pass      bool
	}{
		{"a model at the edge of the band", schema.AgentModel, []int{10}, []int{18}, true},
		{"a model past it", schema.AgentModel, []int{10}, []int{19}, false},
		{"one bad run of a model", schema.AgentModel, []int{10, 10, 10}, []int{9, 11, 60}, true},
		{"an outside agent whose runs differed", schema.AgentOutside, []int{9, 10, 11}, []int{12, 13, 14}, true},
		{"an outside agent whose runs agreed", schema.AgentOutside, []int{10, 10, 10}, []int{11, 11, 11}, false},
	} {
		verdict, err := compare(Baseline{Results: examResults(t, c.agent, c.base...)}, examResults(t, c.agent, c.now...), 0)
		if err != nil || verdict.Pass != c.pass {
			t.Errorf("%s: %+v, %v", c.name, verdict, err)
		}
	}
}

func TestMediansOfDifferentCorporaDoNotCompare(t *testing.T) {
	now := examResults(t, schema.AgentModel, 0)
	now.Exam.CorpusSHA256 = "other"
	if _, err := compare(Baseline{Results: examResults(t, schema.AgentModel, 10)}, now, 0); fault.Status(err) != fault.StatusUsage {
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
