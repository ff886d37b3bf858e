//go:build unix

package main

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/sys/digest"
)

// TestSnakemake runs pipelines/Snakefile with parallel jobs that share a cache, a verdict store and a loopback model.
func TestSnakemake(t *testing.T) {
	t.Parallel()
	needProgram(t, "snakemake")
	snakefile, err := filepath.Abs("../../pipelines/Snakefile")
	if err != nil {
		t.Fatal(err)
	}
	const concurrency = 2
	healthy := llmtest.ByName()
	model := modeltest.New(t, healthy)
	prepare := func() *workspace {
		w := demoWorkspace(t)
		w.env = append(append(w.env, model.Env("openai")...), "ASSAY_CONCURRENCY="+strconv.Itoa(concurrency))
		w.must(os.Rename(w.path("experiments/budget-agent"), w.path("experiments/it's {cheap}")))
		w.must(os.Mkdir(w.path("experiments/notes"), 0o777))
		return w
	}
	// What was asked, and so what it cost, depends on which process came first.
	results := func(w *workspace) map[string]digest.Digest {
		files := w.tree("results")
		maps.DeleteFunc(files, func(name string, _ digest.Digest) bool {
			return !strings.Contains(name, "/evaluation_outputs/") || strings.Contains(name, "judge_usage") || filepath.Base(name) == "manifest.json"
		})
		return files
	}

	alone := prepare()
	alone.assay("evaluate", "-p", "experiments", "-d", "dataset.yaml", "-o", "results", "--judge", "llm", "--no-plots")
	needed := len(model.Calls())

	w := prepare()
	// Each job notes its process, so that the test can kill it.
	w.must(os.WriteFile(w.path("noted-assay"), []byte("#!/bin/sh\necho $$ >\"$HOME/pid\"\nexec assay \"$@\"\n"), 0o777))
	snakemake := func(jobs string) finished {
		return w.try("snakemake", "-s", snakefile, "--cores", jobs, "--config", "experiments=experiments", "dataset=dataset.yaml",
			"shared=shared", "flags=--judge llm --no-plots", "assay="+w.path("noted-assay"))
	}

	var asked atomic.Int64
	model.Handle(func(call modeltest.Call) modeltest.Response {
		if asked.Add(1) == 10 {
			text, _ := os.ReadFile(w.path("pid"))
			if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		return healthy(call)
	})
	if killed := snakemake("1"); killed.Success() || asked.Load() < 10 {
		t.Fatalf("the pass with a killed job:\n%s", killed.stderr)
	}

	if next := snakemake("4"); !next.Success() {
		t.Fatalf("the next pass:\n%s", next.stderr)
	}
	w.wantSame("the results", results(w), results(alone))
	if _, err := os.Stat(w.path("results/comparison/report.html")); err != nil {
		t.Error(err)
	}
	// Jobs that run at the same time may both ask about a text that their experiments share.
	sent := int(asked.Load())
	if sent < needed || sent > needed+needed/4 {
		t.Errorf("%d requests, where one process needs %d", sent, needed)
	}

	if again := snakemake("4"); !again.Success() || int(asked.Load()) != sent {
		t.Errorf("a further pass sent %d requests:\n%s", int(asked.Load())-sent, again.stderr)
	}
	w.wantSame("the results of a further pass", results(w), results(alone))
}

func TestSnakemakeTakesAnyNameAndRunsATool(t *testing.T) {
	t.Parallel()
	needProgram(t, "snakemake")
	snakefile, err := filepath.Abs("../../pipelines/Snakefile")
	w := demoWorkspace(t)
	w.must(err)
	long := strings.Repeat("日本語", 12)
	w.must(os.Rename(w.path("experiments/budget-agent"), w.path("experiments/comparison")))
	w.must(os.Rename(w.path("experiments/eager-agent"), w.path("experiments", long)))
	w.write("experiments/rule-scanner/run_1/bookshop/findings.jsonl", "{broken")
	pass := w.try("snakemake", "-s", snakefile, "--cores", "2", "--config", "experiments=experiments", "dataset=dataset.yaml", "out=2026_01_05",
		"flags=--no-plots", "attempt=made {here}", "tool=-n 2 -- cp experiments/careful-agent/{run}/{target}/findings.jsonl {out}")
	if pass.Success() {
		t.Error("a broken experiment did not fail the pass")
	}
	says(t, pass.stderr, "failed or incomplete: rule-scanner")
	says(t, w.read("2026_01_05/comparison_/report.html"), long, "made {here}", "careful-agent")
	says(t, w.read("experiments/made {here}/run_2/clinic-api/metrics.json"), "success")
}
