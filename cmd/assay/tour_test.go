package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"assay/internal/engine/artifact"
	"assay/internal/engine/cache"
	"assay/internal/engine/table"
	"assay/internal/sys/digest"
)

// tourFolders are the output folders that a tour leaves.
var tourFolders = []string{
	"demo/experiments", "demo/comparison", "demo/experiments/eager-agent/evaluation_outputs", "demo/experiments/aggregated_analysis",
	"it's [odd]", "trend", "subset", "calibration", "detect", "e2e", "exams", "versus",
}

// tour runs every command that needs no model on the embedded examples, so that each stage runs and each table is made.
func tour(t *testing.T) *workspace {
	w := newWorkspace(t)
	w.assay("demo", "demo")
	for _, args := range [][]string{
		{"evaluate", "demo/experiments/eager-agent", "-o", "it's [odd]", "--arrow"},
		{"analyze", "-p", "demo/experiments"},
		{"temporal", "demo/experiments/eager-agent"},
		{"subset", "-p", "demo/experiments", "-r", "0.7", "-o", "subset"},
		{"calibrate", "--labels", "demo/labels", "-o", "calibration"},
	} {
		w.assay(append(args, "-d", "demo/dataset.yaml")...)
	}
	w.assay("audit", "demo/experiments/eager-agent", "-d", "demo/dataset.yaml", "-n", "30")
	labelAll(w, "audit", "[]")
	w.assay("audit", "--apply", "audit")
	for i, name := range []string{"budget-agent", "eager-agent", "careful-agent", "rule-scanner"} {
		w.write("demo/experiments/"+name+"/experiment.yaml", fmt.Sprintf("date: 2026-11-0%d\n", i+1))
	}
	w.assay("trend", "-p", "demo/experiments", "-o", "trend")
	w.assay("exam", "detect", "-o", "detect")
	w.assay("exam", "run", "--mode", "e2e", "--canned", "-o", "e2e")
	w.assay("exam", "run", "-n", "1", "-o", "canned")
	w.assay("compare", "canned", "e2e", "-o", "exams")
	w.assay("versus", "-o", "versus")
	return w
}

func TestTour(t *testing.T) {
	t.Parallel()
	w := tour(t)
	for name, check := range map[string]func(*testing.T, *workspace){
		"DuckDB reads every table and view": duckDBReadsEverything,
		"DuckDB runs the docs' queries":     duckDBRunsTheDocs,
		"DuckDB recomputes F1":              duckDBRecomputesF1,
		"the docs name every column":        docsNameEveryColumn,
		"outputs change only with versions": outputsAreGolden,
	} {
		t.Run(name, func(t *testing.T) {
			own := *w
			own.TB = t
			check(t, &own)
		})
	}
}

func (w *workspace) duckDB(folder, query string) finished {
	inside := *w
	inside.dir = w.path(folder)
	return inside.try("duckdb", "-bail", "-csv", "-noheader", "-init", "views.sql", "-c", query)
}

func duckDBReadsEverything(t *testing.T, w *workspace) {
	needProgram(t, "duckdb")
	for _, folder := range tourFolders {
		views := w.duckDB(folder, "SELECT view_name FROM duckdb_views() WHERE NOT internal")
		var query string
		for name := range strings.FieldsSeq(views.stdout) {
			query += fmt.Sprintf("SELECT max(hash(t)) FROM %q t;", name) // hashing a row reads every value
		}
		if read := w.duckDB(folder, query); query == "" || !read.Success() {
			t.Errorf("%s: %s%s", folder, views.stderr, read.stderr)
		}
	}

	// The printed line works from any folder, whatever the output folder is called.
	printed := w.assay("evaluate", "demo/experiments/eager-agent", "-d", "demo/dataset.yaml", "-o", "it's [odd]", "--arrow").stdout
	_, line, _ := strings.Cut(printed, "Query:")
	if got := w.exec("sh", "-c", "cd / && "+strings.TrimSpace(line)+` -csv -noheader -c "SELECT experiment FROM leaderboard"`); got.stdout != "eager-agent\n" {
		t.Errorf("%s printed %q", line, got.stdout)
	}
}

func duckDBRunsTheDocs(t *testing.T, w *workspace) {
	needProgram(t, "duckdb")
	queries := 0
	for page, text := range w.docs() {
		for _, block := range codeBlocks(text, "sql") {
			queries++
			if !slices.ContainsFunc(tourFolders, func(folder string) bool { return w.duckDB(folder, "\n"+block).Success() }) {
				t.Errorf("%s: this runs in no output folder:\n%s\n%s", page, block, w.duckDB(tourFolders[0], "\n"+block).stderr)
			}
		}
	}
	if queries < 3 {
		t.Errorf("found only %d queries", queries)
	}
}

func duckDBRecomputesF1(t *testing.T, w *workspace) {
	needProgram(t, "duckdb")
	got := w.duckDB("demo/experiments", `
		WITH runs AS (
			SELECT experiment, 2 * count_if(outcome = 'tp') / (2 * count_if(outcome = 'tp') + count_if(outcome IN ('fp', 'fn'))) AS f1
			FROM assignments GROUP BY experiment, run
		), means AS (SELECT experiment, avg(f1) AS f1, stddev_samp(f1) AS std FROM runs GROUP BY experiment)
		SELECT count(*) FROM means JOIN summary USING (experiment)
		WHERE scope = 'unweighted' AND abs(f1 - f1_score) < 1e-12 AND abs(std - f1_score_std) < 1e-12`)
	if got.stdout != "4\n" {
		t.Errorf("F1 agrees for %q of 4 experiments: %s", got.stdout, got.stderr)
	}
}

func docsNameEveryColumn(t *testing.T, w *workspace) {
	docs := strings.Join(slices.Collect(maps.Values(w.docs())), "\n")
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(docs, -1) {
		words[word] = true
	}
	files, err := artifact.FromDir(w.dir, func(name string) bool { return path.Ext(name) == table.Ext })
	w.must(err)
	missing := map[string]bool{}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file.Name), table.Ext)
		w.must(table.Open(file, func(opened *parquet.File) error {
			for _, column := range append(table.ColumnsOf(opened.Schema()), table.Column{Name: name}) {
				if !words[strings.TrimSuffix(column.Name, "_std")] {
					missing[name+"."+column.Name] = true
				}
			}
			return nil
		}))
	}
	if len(missing) > 0 {
		t.Errorf("the docs do not name %v", slices.Sorted(maps.Keys(missing)))
	}
}

var updateGolden = flag.Bool("update-golden", false, "rewrite testdata/golden.txt after a stage's version was raised")

// results maps "stage version key" to the digest of the outputs, for all that the cache holds.
func (w *workspace) results() map[string]string {
	entries, err := (&cache.Cache{Dir: w.path(".cache")}).List()
	w.must(err)
	results := map[string]string{}
	for _, entry := range entries {
		var parts []string
		for _, out := range entry.Outputs {
			parts = append(parts, out.Name, out.Digest.String())
		}
		results[fmt.Sprintf("%s %.12s", strings.TrimPrefix(entry.Recipe[0], "stage "), entry.Key)] = digest.OfStrings(parts...).String()[:12]
	}
	return results
}

// outputsAreGolden fails when a key gives other outputs than it did: users' caches would serve the old ones.
func outputsAreGolden(t *testing.T, w *workspace) {
	if runtime.GOARCH != "amd64" {
		t.Skip("other processors round some floating-point results otherwise")
	}
	const file = "testdata/golden.txt"
	text, err := os.ReadFile(file)
	w.must(err)
	now, moved := w.results(), false
	for line := range strings.Lines(string(text)) {
		key, then, _ := strings.Cut(strings.TrimSpace(line), " = ")
		if sum, ok := now[key]; !ok {
			moved = true
		} else if sum != then {
			t.Errorf("%s: the output has changed and the version has not; raise the stage's Version", key)
		}
	}
	if *updateGolden && !t.Failed() {
		// A stage that reads timings has a new key in every run, and is left out.
		var lines []string
		for key, sum := range tour(t).results() {
			if now[key] != "" {
				lines = append(lines, key+" = "+sum+"\n")
			}
		}
		slices.Sort(lines)
		w.must(os.WriteFile(file, []byte(strings.Join(lines, "")), 0o666))
	} else if moved || len(text) == 0 {
		t.Error("a version or an example has changed; run: go test ./cmd/assay -run TestTour/outputs -update-golden")
	}
}
