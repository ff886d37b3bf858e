package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
	"assay/internal/scoring/score"
	"assay/schema"
)

// releasesDir has a folder per release: what its binary stored, and lists of the names that it offered.
const releasesDir = "testdata/released"

var recordRelease = flag.String("record-release", "", "record this checkout as the release of that `name`")

// undecidedGroup finds the first group of a review file that has no decision.
var undecidedGroup = regexp.MustCompile(`(?s)^(.*?\n  - decision:) *(?:#[^\n]*)?\n(.*)`)

func TestReleases(t *testing.T) {
	t.Parallel()
	stored, now := storeEveryFormat(t), interfaceOf(t)
	now["json-keys"] = append(now["json-keys"], jsonKeys(stored)...)
	now["columns"] = append(now["columns"], tableColumns(stored)...)
	if *recordRelease != "" {
		dir := filepath.Join(releasesDir, *recordRelease)
		stored.must(os.RemoveAll(stored.path(".cache")))
		stored.must(os.CopyFS(filepath.Join(dir, "stored"), os.DirFS(stored.dir)))
		stored.must(now.write(dir))
	}
	releases, err := os.ReadDir(releasesDir)
	stored.must(err)
	for _, release := range releases {
		dir := filepath.Join(releasesDir, release.Name())
		t.Run(release.Name()+" names", func(t *testing.T) { now.mustHold(t, dir) })
		t.Run(release.Name()+" files", func(t *testing.T) { openEveryFormat(t, filepath.Join(dir, "stored")) })
	}
}

// withFixedEndpoint gives the workspace a loopback model. The address is part of a judge's identity and a
// port cannot be kept, so the model has a reserved name and its server is the proxy for that name.
func withFixedEndpoint(w *workspace) *modeltest.Server {
	server := modeltest.New(w, llmtest.ByName())
	w.env = append(append(w.env, server.Env("openai")...),
		"ASSAY_API_URL=http://model.test/v1", "HTTP_PROXY="+server.URL, "ASSAY_VERDICTS="+w.path("verdicts"))
	return server
}

var (
	evaluateAgent = []string{"evaluate", "agent", "-d", "dataset.yaml", "--no-plots", "--judge", "llm"}
	gatedFolders  = map[string]string{"evaluate": "agent/evaluation_outputs", "exam": "exam_outputs", "versus": "versus_outputs"}
)

func runExamAndVersus(w *workspace) {
	w.assay("exam", "detect", "corpus", "-o", "exam_outputs")
	w.assay("exam", "run", "corpus", "--mode", "canned", "-o", "exam_outputs")
	w.assay("versus", "bench", "-o", "versus_outputs")
}

// storeEveryFormat leaves a small example of each stored format in a new workspace.
func storeEveryFormat(t *testing.T) *workspace {
	w := newWorkspace(t)
	for to, from := range map[string]string{
		"gt": "../../examples/demo/gt", "agent/run_1": "../../examples/demo/experiments/careful-agent/run_1",
		"bench/targets": "../../examples/versus/targets", "corpus/scenarios": "testdata/exam/scenarios",
	} {
		w.must(os.CopyFS(w.path(to), os.DirFS(from)))
	}
	w.write("dataset.yaml", "- {subset: Demo, targets: [{target_id: bookshop}, {target_id: clinic-api}]}\n")
	server := withFixedEndpoint(w)

	w.assay(evaluateAgent...)
	w.assay("review", "agent", "-d", "dataset.yaml", "-o", "review.yaml")
	review := w.read("review.yaml")
	for _, decision := range []string{"new", "false_positive"} {
		review = undecidedGroup.ReplaceAllString(review, "${1} "+decision+"\n${2}")
	}
	w.write("review.yaml", review)
	w.assay("review", "--apply", "review.yaml")
	w.assay(evaluateAgent...)

	server.Handle(duel("plays"))
	w.assay("versus", "bench", "--mode", "record", "--targets", "parcel_support", "--max-iterations", "4", "-o", "versus_outputs")
	w.assay("exam", "pin", "corpus", "--update")
	runExamAndVersus(w)
	for name, folder := range gatedFolders {
		w.assay("gate", folder, "--baseline", name+"-baseline.json", "--update-baseline")
	}
	return w
}

// openEveryFormat uses each file that a release stored as its owner would after an upgrade.
func openEveryFormat(t *testing.T, stored string) {
	w := newWorkspace(t)
	w.must(os.CopyFS(w.dir, os.DirFS(stored)))
	server := withFixedEndpoint(w)
	gateAll := func() {
		for name, folder := range gatedFolders {
			w.assay("gate", folder, "--baseline", name+"-baseline.json")
		}
	}
	outcomes := func() (all []string) {
		for _, row := range rowsIn(t, w.path(gatedFolders["evaluate"]), schema.Assignments) {
			all = append(all, row.Target+" "+string(row.Outcome))
		}
		return all
	}
	released := strings.Join(outcomes(), "\n")

	// The output folders as they are.
	gateAll()
	w.must(os.CopyFS(w.path("twin"), os.DirFS(w.path("agent"))))
	w.assay("compare", "agent", "twin", "-o", "comparison")
	w.assay("analyze", "twin", "-d", "dataset.yaml")

	changes := fromJSON[struct {
		Decisions int `json:"decisions"`
		Added     int `json:"overrides_added"`
		Removed   int `json:"overrides_removed"`
	}](t, w.assay("review", "--apply", "review.yaml", "--json").stdout)
	if changes.Decisions != 2 || changes.Added+changes.Removed != 0 {
		t.Errorf("the review file and the overrides no longer agree: %+v", changes)
	}

	// The answers are in the output folder and in the store, and either is enough.
	for _, lost := range []string{"verdicts", gatedFolders["evaluate"]} {
		w.must(os.RemoveAll(w.path("verdicts")))
		w.must(os.CopyFS(w.path("verdicts"), os.DirFS(filepath.Join(stored, "verdicts"))))
		w.must(os.RemoveAll(w.path(lost)))
		w.must(os.RemoveAll(w.path(".cache")))
		w.assay(evaluateAgent...)
		if got := strings.Join(outcomes(), "\n"); got != released || len(server.Calls()) > 0 {
			t.Errorf("without %s: %d requests, and the outcomes\n%s\nin place of\n%s", lost, len(server.Calls()), got, released)
		}
	}

	w.assay("exam", "pin", "corpus")
	runExamAndVersus(w)
	gateAll()
}

// The first release's results name their judge and no more. Its model is taken on trust, and its offline judge was another.
func TestOldScoresBesideNew(t *testing.T) {
	t.Parallel()
	needProgram(t, "duckdb")
	for judge, want := range map[string]string{"llm": "", "offline": "judge"} {
		w := newWorkspace(t)
		w.must(os.CopyFS(w.dir, os.DirFS(filepath.Join(releasesDir, "ebe0634", "stored"))))
		withFixedEndpoint(w)
		for _, name := range []string{"new", "old"} {
			w.must(os.CopyFS(w.path("batch", name), os.DirFS(w.path("agent"))))
		}
		w.assay("evaluate", "-p", "batch", "-d", "dataset.yaml", "--no-plots", "--judge", judge)
		const summary = "batch/old/evaluation_outputs/tables/summary.parquet"
		w.exec("duckdb", "-c", "COPY (SELECT * EXCLUDE (judge_identity) FROM '"+summary+"') TO 'old.parquet'")
		w.must(os.Rename(w.path("old.parquet"), w.path(summary)))

		got := w.exec("sh", "-c", `cd batch && duckdb -bail -list -noheader -init views.sql -c "SELECT coalesce(differs_in, '') FROM leaderboard ORDER BY experiment"`).stdout
		if got != "\n"+want+"\n" {
			t.Errorf("%s: the leaderboard marks %q", judge, got)
		}
		now := rowsIn(t, w.path("batch/new/evaluation_outputs"), schema.Summary)[0].Basis
		then := now
		then.JudgeIdentity = ""
		if marks := score.DiffersIn([]schema.Basis{then, then, now}); !slices.Equal(marks, []string{want, want, ""}) {
			t.Errorf("%s: a comparison marks %q", judge, marks)
		}
	}
}
