package main

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/cache"
	"assay/internal/sys/digest"
)

const demoOutputs = "experiments/eager-agent/evaluation_outputs"

var evaluateDemo = []string{"evaluate", "experiments/eager-agent", "-d", "dataset.yaml", "--no-plots"}

// cold evaluates the workspace's present input with no cache and no output folder.
func (w *workspace) cold() map[string]digest.Digest {
	other := newWorkspace(w.TB)
	other.assay("evaluate", w.path("experiments/eager-agent"), "-d", w.path("dataset.yaml"), "--no-plots", "-o", "out")
	return other.tree("out")
}

func (w *workspace) edit(name string, change func([]byte) []byte) {
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	w.must(os.WriteFile(w.path(name), change(data), 0o666))
}

// stagesRun evaluates, and names the stage of each result that this added to the cache.
func (w *workspace) stagesRun() string {
	store := cache.Cache{Dir: w.path(".cache")}
	before, err := store.List()
	w.must(err)
	counts := w.stages(evaluateDemo...)
	after, err := store.List()
	w.must(err)
	var names []string
	for _, entry := range after {
		if !slices.ContainsFunc(before, func(old cache.Entry) bool { return old.Key == entry.Key }) {
			names = append(names, entry.Stage)
		}
	}
	if counts.Ran != len(names) {
		w.Errorf("%d stages ran, for %d new results", counts.Ran, len(names))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestAChangeRerunsOnlyWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	w := demoWorkspace(t)
	w.assay(evaluateDemo...)
	const findings = "experiments/eager-agent/run_2/bookshop/findings.jsonl"
	shuffle := func(data []byte) []byte {
		lines := slices.Collect(bytes.Lines(data))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return bytes.Join(lines, nil)
	}
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"nothing", func() {}, ""},
		{"touching a file", func() { w.must(os.Chtimes(w.path(findings), time.Now(), time.Now().Add(time.Hour))) }, ""},
		{"shuffling the findings", func() { w.edit(findings, shuffle) }, "collect"},
		{"shuffling the truth", func() { w.edit("gt/bookshop_gt.jsonl", shuffle) }, "truth"},
		{"a new finding", func() {
			w.edit(findings, func(data []byte) []byte { return append(data, `{"title": "Odd favicon"}`...) })
		}, "bipartite breakdown collect costs cumulative match metrics overlap page report scorecard tables"},
		{"a new cost", func() {
			w.edit("experiments/eager-agent/run_1/bookshop/metrics.json", func([]byte) []byte { return []byte(`{"total_cost": 1}`) })
		}, "breakdown collect costs page report tables"},
		{"deleting a run", func() { w.must(os.RemoveAll(w.path("experiments/eager-agent/run_3"))) },
			"breakdown costs cumulative metrics overlap page report scorecard tables"},
		{"editing the truth", func() {
			w.edit("gt/bookshop_gt.jsonl", func(data []byte) []byte { return bytes.Replace(data, []byte("9.8"), []byte("2.0"), 1) })
		}, "bipartite bipartite bipartite breakdown costs cumulative match match match metrics metrics overlap page report scorecard tables truth"},
	} {
		step.change()
		if got := w.stagesRun(); got != step.want {
			t.Errorf("%s ran %q, want %q", step.name, got, step.want)
		}
		w.wantSame("after "+step.name, w.tree(demoOutputs), w.cold())
	}
}

func TestAWarmRunWritesNothing(t *testing.T) {
	t.Parallel()
	w := demoWorkspace(t)
	batch := []string{"evaluate", "-p", "experiments", "-d", "dataset.yaml", "--no-plots", "--arrow"}
	w.assay(batch...)
	past := time.Now().Add(-time.Hour).Truncate(time.Second)
	w.must(filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) }))
	w.assay(batch...)
	w.must(filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.ModTime().Equal(past) {
			t.Errorf("%s was written", path)
		}
		return err
	}))
}

func TestStageBinariesGiveTheDriversResults(t *testing.T) {
	t.Parallel()
	bin := buildCommands(t, "../assay-collect", "../assay-match", "../assay-bipartite", "../assay-metrics", "../assay-cumulative", "../assay-overlap")
	w := demoWorkspace(t)
	stage := func(name, out string, args ...string) {
		program, command := filepath.Join(bin, "assay-"+name), []string{"--out", out}
		if _, err := os.Stat(program); err != nil {
			program, command = "assay", append([]string{"stage", name}, command...)
		}
		for _, arg := range args {
			flag := "--in"
			if strings.HasPrefix(arg, "run=") || strings.HasPrefix(arg, "experiment=") {
				flag = "--param"
			}
			command = append(command, flag, arg)
		}
		w.exec(program, command...)
	}
	runs := []string{"run_1", "run_2", "run_3"}
	ofRuns := func(tables ...string) (args []string) {
		for _, table := range tables {
			for _, run := range runs {
				args = append(args, table+"="+run)
			}
		}
		return args
	}

	stage("truth", "t", "dataset=dataset.yaml", "truth=gt")
	for _, run := range runs {
		stage("collect", run, "files=experiments/eager-agent/"+run, "targets=t/target_names.parquet", "run="+run)
		stage("match", run, "findings="+run, "locations="+run, "truth=t")
		stage("bipartite", run, "verdicts="+run+"/verdicts.parquet", "findings="+run+"/findings.parquet", "truth=t/truth.parquet")
	}
	stage("metrics", "e", append(ofRuns("assignments", "verdicts", "judgings", "attempts"), "truth=t", "targets=t")...)
	stage("cumulative", "e", append(ofRuns("findings", "verdicts", "judgings", "attempts"), "truth=t", "targets=t")...)
	stage("overlap", "e", append(ofRuns("assignments"), "summary=e")...)
	stage("tables", "named", append(ofRuns("findings", "verdicts", "assignments"),
		"metrics=e", "summary=e", "cumulative=e", "overlap=e", "experiment=eager-agent")...)

	got, want := w.tree("named"), w.cold()
	for _, name := range []string{"findings", "verdicts", "assignments", "metrics", "summary", "cumulative", "overlap"} {
		if file := name + ".parquet"; got[file] != want["tables/"+file] || got[file] == (digest.Digest{}) {
			t.Errorf("%s differs from the driver's", file)
		}
	}
	// The keys are the driver's too, so that it finds the work done.
	if ran := w.stagesRun(); strings.Contains(ran, "collect") || strings.Contains(ran, "truth") {
		t.Errorf("the driver ran %s", ran)
	}
}
