package main

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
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
