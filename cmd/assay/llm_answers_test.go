package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/schema"
)

var judgeExp = []string{"evaluate", "exp", "-d", "dataset.yaml", "--no-plots", "--judge", "llm"}

// judgedWorkspace has an experiment of one target, and a model that matches nothing.
func judgedWorkspace(t testing.TB, findings, entries int) (*workspace, *modeltest.Server) {
	w := newWorkspace(t)
	lines := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format+"\n", i)
		}
		return text.String()
	}
	w.write("dataset.yaml", "- {subset: Shop, targets: [{target_id: shop}]}")
	w.write("gt/shop.jsonl", lines(entries, `{"id": "%d", "target_id": "shop", "name": "Flaw %[1]d"}`))
	w.write("exp/shop/findings.jsonl", lines(findings, `{"title": "Finding %d"}`))
	server := modeltest.New(t, func(modeltest.Call) modeltest.Response { return modeltest.Text(`{"matches":[]}`) })
	w.env = append(w.env, server.Env(model.OpenAI)...)
	return w, server
}

func matchesIn(w *workspace) int {
	return len(rowsIn(w, w.path("exp/evaluation_outputs"), schema.Verdicts))
}

func TestACachedMatchSeesAnotherMachinesAnswers(t *testing.T) {
	t.Parallel()
	w, server := judgedWorkspace(t, 2, 1)
	w.assay(judgeExp...)
	if counts := w.stages(judgeExp...); counts.Ran != 0 {
		t.Errorf("the first rerun: %+v", counts)
	}
	other, _ := judgedWorkspace(t, 2, 1)
	other.env = append(append(other.env, server.Env(model.OpenAI)...), "ASSAY_VERDICTS="+w.path(".verdicts"))
	server.Handle(llmtest.Answering(func(_, _ string) bool { return true }))
	other.assay(append(judgeExp, "--rejudge")...)
	if w.assay(judgeExp...); matchesIn(w) != 2 || len(server.Calls()) != 4 {
		t.Errorf("%d matches after %d requests", matchesIn(w), len(server.Calls()))
	}
}

func TestADamagedAnswerIsAskedForAgain(t *testing.T) {
	t.Parallel()
	w, server := judgedWorkspace(t, 2, 2)
	server.Handle(llmtest.Answering(func(finding, entry string) bool { return finding == "Title: Finding 0" && entry == "Flaw 0" }))
	w.assay(judgeExp...)
	files, _ := filepath.Glob(w.path(".verdicts", "*", "*.jsonl"))
	name, _ := filepath.Rel(w.dir, files[0])
	w.write(name, strings.Replace(w.read(name), `"entry":0`, `"entry":1`, 1))
	w.must(os.RemoveAll(w.path("exp/evaluation_outputs")))
	result := w.assay(judgeExp...)
	verdicts := rowsIn(t, w.path("exp/evaluation_outputs"), schema.Verdicts)
	if !strings.Contains(result.stderr, "1 damaged line") || len(server.Calls()) != 3 || verdicts[0].TruthID != "0" {
		t.Errorf("%+v after %d requests\n%s", verdicts, len(server.Calls()), result.stderr)
	}
}

func TestTwoJudgesOfOneFolderKeepBothTheirAnswers(t *testing.T) {
	t.Parallel()
	slow, server := judgedWorkspace(t, 1, 1)
	quick := *slow
	quick.env = append([]string{}, append(slow.env, "ASSAY_LLM_MODEL=quick")...)
	overtake := sync.OnceFunc(func() {
		if out, err := quick.command("assay", judgeExp...).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
	server.Handle(func(call modeltest.Call) modeltest.Response {
		if call.Model != "quick" {
			overtake()
		}
		return modeltest.Text(`{"matches":[]}`)
	})
	slow.assay(judgeExp...)
	out := slow.path("exp/evaluation_outputs")
	if answers, usage := rowsIn(t, out, schema.Answers), rowsIn(t, out, schema.JudgeUsage); len(answers) != 2 || len(usage) != 2 {
		t.Errorf("%+v\n%+v", answers, usage)
	}
}

func TestAnotherModelAndARefusedTemperatureAreRecorded(t *testing.T) {
	t.Parallel()
	w, server := judgedWorkspace(t, 1, 1)
	server.Handle(func(call modeltest.Call) modeltest.Response {
		if call.Temperature != nil {
			return modeltest.Fail(400, "No temperature, please.")
		}
		return modeltest.Response{Reply: model.Reply{Text: `{"matches":[]}`, ServedBy: "successor"}}
	})
	for _, from := range []string{"the model", "the store"} {
		w.must(os.RemoveAll(w.path("exp/evaluation_outputs")))
		said := w.assay(judgeExp...).stderr
		answer := rowsIn(t, w.path("exp/evaluation_outputs"), schema.Answers)[0]
		if answer.ServedModel != "successor" || !answer.TemperatureRefused || !strings.Contains(said, "successor") || !strings.Contains(said, "refused the temperature") {
			t.Errorf("from %s: %+v\n%s", from, answer, said)
		}
	}
}

func TestAFolderKeepsItsPromptUntilRejudged(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS(filepath.Join(releasesDir, "ebe0634", "stored"))))
	server := withFixedEndpoint(w)
	const findings = "agent/run_1/bookshop/findings.jsonl"
	w.write(findings, w.read(findings)+`{"title": "New", "file": "cart.js"}`+"\n")
	showsPlace := func() bool {
		return slices.ContainsFunc(server.Calls(), func(c modeltest.Call) bool { return strings.Contains(c.LastText(), "cart.js") })
	}
	if said := w.assay(evaluateAgent...).stderr; !strings.Contains(said, "newer prompt") || len(server.Calls()) != 1 || showsPlace() {
		t.Errorf("%d requests\n%s", len(server.Calls()), said)
	}
	w.assay(append(evaluateAgent, "--rejudge")...)
	sent := len(server.Calls())
	if said := w.assay(evaluateAgent...).stderr; strings.Contains(said, "newer prompt") || len(server.Calls()) != sent || !showsPlace() {
		t.Errorf("%d requests\n%s", len(server.Calls())-sent, said)
	}
}

func TestANewcomerComparesWithItsBatch(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS(filepath.Join(releasesDir, "ebe0634", "stored"))))
	withFixedEndpoint(w)
	w.must(os.CopyFS(w.path("batch/old"), os.DirFS(w.path("agent"))))
	w.must(os.CopyFS(w.path("batch/new/run_1"), os.DirFS(w.path("agent/run_1"))))
	for _, step := range []struct{ flag, prompt string }{{"--judge=auto", "prompt 1"}, {"--rejudge", "prompt 2"}} {
		w.assay("evaluate", "-p", "batch", "-d", "dataset.yaml", "--no-plots", step.flag)
		for _, name := range []string{"old", "new"} {
			says(t, rowsIn(t, w.path("batch", name, "evaluation_outputs"), schema.Summary)[0].JudgeIdentity, step.prompt)
		}
	}
}

// BenchmarkLargeJudgedRerun gives the CPU time of the first rerun of 1,500 findings by 150 entries, as
// a share of that of the first run against an instant model, and of that of an offline rerun.
func BenchmarkLargeJudgedRerun(b *testing.B) {
	var first, rerun, offline time.Duration
	for b.Loop() {
		w, _ := judgedWorkspace(b, 1500, 150)
		cpu := func(judge string) time.Duration {
			result := w.assay("evaluate", "exp", "-d", "dataset.yaml", "--no-plots", "--judge", judge, "-o", judge)
			return result.UserTime() + result.SystemTime()
		}
		cpu("offline")
		first, rerun, offline = first+cpu("llm"), rerun+cpu("llm"), offline+cpu("offline")
	}
	b.ReportMetric(float64(rerun)/float64(first), "rerun/first")
	b.ReportMetric(float64(rerun)/float64(offline), "rerun/offline")
}
