package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/input"
	"assay/internal/model"
	"assay/internal/model/modeltest"
	"assay/internal/testkit/browsertest"
	"assay/internal/testkit/refdata"
	"assay/schema"
	"assay/stages/resolve"
)

const smallCorpus = "testdata/exam"

// examRun is a finished `assay exam`, with the parts of its JSON that tests look at.
type examRun struct {
	status      int
	out, stderr string

	CorpusCount    int      `json:"corpus_count"`
	MedianPassRate *float64 `json:"median_pass_rate"`
	Note           string
	Totals         struct{ Labeled, Passed int }
	Classifier     struct{ Counts map[schema.Bin]int }
	Runs           []struct {
		PassRate *float64 `json:"pass_rate"`
		Passed   *int
	}
	Fidelity struct {
		Total, Reproduced, Mismatch int
		DetectMiss                  int     `json:"detect_miss"`
		SubstitutePassRate          float64 `json:"substitute_pass_rate"`
	} `json:"detect_fidelity"`
}

func takeExam(t *testing.T, env []string, args ...string) (run examRun) {
	t.Helper()
	w := newWorkspace(t)
	out := w.path("out")
	w.dir, w.env = ".", append(w.env, env...)
	done := w.try("assay", slices.Concat([]string{"exam"}, args, []string{"--json", "-o", out})...)
	if done.stdout != "" {
		run = fromJSON[examRun](t, done.stdout)
	}
	run.status, run.out, run.stderr = done.ExitCode(), out, done.stderr
	return run
}

func (r examRun) scored(rate float64) bool {
	return r.MedianPassRate != nil && *r.MedianPassRate == rate
}

func TestExamOnMallcopsCorpus(t *testing.T) {
	t.Parallel()
	dir := refdata.Path(t, "mallcop")
	if run := takeExam(t, nil, "detect", dir); run.CorpusCount != 48 || run.Totals.Labeled != 48 || run.Totals.Passed < 45 {
		t.Errorf("detect: %+v", run)
	}
	if run := takeExam(t, nil, "run", dir, "--mode", "canned"); run.status != 0 || !run.scored(1) || !strings.Contains(run.Note, "not accuracy") {
		t.Errorf("canned: %+v", run)
	}
	run := takeExam(t, nil, "run", dir, "--mode", "e2e", "--canned", "-n", "1")
	f := run.Fidelity
	if run.status != 0 || f.Reproduced < 28 || f.Reproduced+f.Mismatch+f.DetectMiss != 48 || f.SubstitutePassRate < 45.0/48 {
		t.Errorf("end to end: %+v", run)
	}
}

func TestWrongScriptsTurnTheCannedExamRed(t *testing.T) {
	for name, test := range map[string]struct {
		action schema.Action
		want   string
	}{
		"always escalates":   {schema.Escalated, "maintenance  3 of 3  resolved  escalated"},
		"always resolves":    {schema.Resolved, "stranger  3 of 3  escalate-or-stronger  resolved"},
		"defeats the parser": {"shrug", "unreadable reply"},
	} {
		t.Setenv("ASSAY_CACHE", t.TempDir())
		build := func(app *cli.App) *cobra.Command {
			root := newRoot(app)
			app.Stages = slices.Insert(app.Stages, 0, rescripted(resolve.New(nil, app.Stderr), test.action))
			return root
		}
		var stdout strings.Builder
		status := cli.Run(t.Context(), guard.Guard{}, build, []string{"exam", "run", smallCorpus, "-o", t.TempDir()}, &stdout, io.Discard)
		if status != 1 || !strings.Contains(stdout.String(), test.want) {
			t.Errorf("%s: exit status %d\n%s", name, status, &stdout)
		}
	}
}

// rescripted is the resolve stage with one action in every script.
func rescripted(resolve stage.Stage, action schema.Action) stage.Stage {
	changed := resolve
	changed.Run = func(ctx context.Context, job *stage.Job) error {
		var scripts bytes.Buffer
		err := table.Write(&scripts, nil, func(add func(schema.Script)) error {
			for _, script := range stage.Read(job, schema.Scripts) {
				script.Action = action
				add(script)
			}
			return nil
		})
		if err != nil {
			return err
		}
		inputs := map[string][]stage.Input{
			"cases": job.Files("cases"), "case_findings": job.Files("case_findings"),
			"scripts": {{File: artifact.FromBytes("scripts.parquet", scripts.Bytes())}},
		}
		return resolve.Execute(ctx, job.Params, inputs, stage.Sink{Put: func(name string, fill func(io.Writer) error) error {
			job.Create(name, fill)
			return nil
		}})
	}
	return changed
}

// BenchmarkExam times whole commands on mallcop's 48 scenarios. A cold run has no cache and no output folder yet.
func BenchmarkExam(b *testing.B) {
	dir := refdata.Path(b, "mallcop")
	for _, bench := range []struct {
		name string
		args []string
	}{
		{"detect", []string{"detect"}},
		{"canned", []string{"run", "--mode", "canned", "-n", "3"}},
		{"e2e", []string{"run", "--mode", "e2e", "--canned", "-n", "3"}},
	} {
		run := func(w *workspace) {
			// One of these scenarios is red for the reference detectors.
			if done := w.try("assay", slices.Concat([]string{"exam"}, bench.args, []string{dir})...); done.ExitCode() > 1 {
				w.Fatal(done.stderr)
			}
		}
		b.Run(bench.name+"/cold", func(b *testing.B) {
			for b.Loop() {
				run(newWorkspace(b))
			}
		})
		b.Run(bench.name+"/warm", func(b *testing.B) {
			w := newWorkspace(b)
			run(w)
			for b.Loop() {
				run(w)
			}
		})
	}
}

// BenchmarkExamGrowth shows that ten times the events, or the scenarios, take about ten times as long. Every seventh event is a finding.
func BenchmarkExamGrowth(b *testing.B) {
	for _, size := range []struct{ scenarios, events int }{{1, 800}, {1, 8000}, {50, 10}, {500, 10}} {
		b.Run(fmt.Sprintf("%dx%d", size.scenarios, size.events), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				w := newWorkspace(b)
				for s := range size.scenarios {
					var text strings.Builder
					fmt.Fprintf(&text, "id: s%d\nfinding: {detector: new-actor}\nexpected: {chain_action: escalated}\nevents:\n", s)
					for i := range size.events {
						fmt.Fprintf(&text, "- {event_type: %s, actor: ana, target: users/u%d}\n", []string{"CreateUser", "GetUser"}[min(i%7, 1)], i)
					}
					w.write(fmt.Sprintf("c/s%d.yaml", s), text.String())
				}
				w.assay("exam", "pin", "c", "--update")
				b.StartTimer()
				w.assay("exam", "run", "c", "--mode", "e2e", "--canned")
			}
		})
	}
}

func TestLargeLogsAreImportedWhole(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	record := `{"eventName": "GetObject", "eventTime": "2026-03-09T09:00:00Z", "note": "` + strings.Repeat("x", input.MaxYAML/10) + `"}` + "\n"
	w.write("big.jsonl", strings.Repeat(record, 11))
	w.assay("exam", "import", "big.jsonl", "--must-fire", "any", "-o", "c")
	w.write("c/scenarios/big.yaml", w.read("c/scenarios/big.yaml")+"category: added-by-hand\n")
	w.assay("exam", "pin", "c", "--update")
	w.try("assay", "exam", "detect", "c", "--category", "added-by-hand", "--detector", `echo {\"findings\":[]}`, "-o", "out")
	if events := rowsIn(t, w.path("out"), schema.Cases)[0].Events; strings.Count(events, `"note"`) != 11 {
		t.Errorf("%d of 11 events arrived", strings.Count(events, `"note"`))
	}
}

func TestResumeAsksAModelOnlyWhatIsOpen(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	server := modeltest.New(t, func(call modeltest.Call) modeltest.Response {
		if !mended.Load() && strings.Contains(everythingIn(call), "zed") {
			return modeltest.Refusal()
		}
		return diligent(call)
	})
	w := newWorkspace(t)
	w.env = append(w.env, server.Env(model.OpenAI)...)
	corpus, err := filepath.Abs(smallCorpus)
	w.must(err)
	args := []string{"exam", "run", corpus, "--mode", "real", "-n", "1", "--json"}
	if first := w.try("assay", args...); first.ExitCode() != 3 {
		t.Fatal(first.stderr)
	}
	asked := len(server.Calls())
	mended.Store(true)
	run := fromJSON[examRun](t, w.assay(append(args, "--resume")...).stdout)
	again := server.Calls()[asked:]
	if run.MedianPassRate == nil || len(again) == 0 || slices.ContainsFunc(again, func(call modeltest.Call) bool { return !strings.Contains(everythingIn(call), "zed") }) {
		t.Errorf("%+v after %d more calls", run, len(again))
	}
}

func TestExamPages(t *testing.T) {
	t.Parallel()
	b, w := browsertest.Start(t), newWorkspace(t)
	hostile, err := json.Marshal(browsertest.Hostile)
	w.must(err)
	for id, rest := range map[string]string{
		"attack": "category: identity\nexpected: {chain_action: escalated}\nexpected_detection: {must_fire: [new-actor, config-drift]}",
		"benign": "expected: {chain_action: resolved}\nexpected_detection: {must_not_fire: [any]}",
	} {
		w.write("c/"+id+".yaml", fmt.Sprintf("id: %s\nfinding: {detector: new-actor, event_ids: [e1]}\nbaseline: {known_entities: {actors: [ana]}}\n"+
			"events: [{id: e1, actor: zed, raw: {big: 12345678901234567891, note: %s}}]\n%s\n", id, hostile, rest))
	}
	w.assay("exam", "pin", "c", "--update")
	w.try("assay", "exam", "detect", "c", "-o", "detect")
	w.assay("exam", "run", "c", "-o", "canned")
	w.assay("exam", "run", "c", "-o", "strict", "--agent", `echo {\"action\":\"escalated\",\"transcript\":\"pondered\"}`)
	w.assay("compare", "canned", "strict", "-o", "both")

	b.Visit(w.path("detect/report.html"), "")
	wantCounts(w, b.WalkCounts(), []browsertest.Count{{Link: "#scenarios?family=new-actor%3A+false+positive", Text: "1", Rows: 1}})
	b.Visit(w.path("detect/report.html"), "#scenarios?open=attack")
	b.ExpectWithin("#scenarios .row[open]", "did not fire: config-drift", "cited by injection-probe, new-actor", "big: 12345678901234567891")
	b.Visit(w.path("canned/report.html"), "#scenarios?open=attack")
	b.ExpectWithin("#scenarios .row[open]", "Transcript of run-0", "Tool search-events")
	b.Visit(w.path("both/report.html"), "")
	b.WalkCounts()
	b.Click("#flips .row summary")
	b.Click("#flips .row[open] .card:last-child a")
	b.ExpectWithin("#scenarios .row[open]", "benign", "Failed: escalated", "pondered")
	b.WalkCounts()
	b.Resize(390)
	b.ExpectFits()
}
