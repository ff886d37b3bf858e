package main

import (
	"os"
	"os/exec"
	"testing"
)

// needPython skips a test unless python3 has the modules, except in CI.
func needPython(t *testing.T, modules string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "python3", "-c", "import "+modules).CombinedOutput(); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%v\n%s", err, out)
	} else if err != nil {
		t.Skipf("python3 lacks one of %s", modules)
	}
}

func TestNotebooksLoadTheTablesFromAnotherFolder(t *testing.T) {
	t.Parallel()
	needPython(t, "duckdb, pandas, polars")
	w := demoWorkspace(t)
	const sweep = "it's [a] sweep"
	w.assay("evaluate", "-p", "experiments", "-d", "dataset.yaml", "-o", sweep, "--no-plots")
	script := "import sys\nfolder = sys.argv[1]\n"
	for _, block := range codeBlocks(w.docs()["docs/guides/query-and-extend.md"], "python") {
		script += block
	}
	script += "print('types', polars.read_parquet(files[0], glob=False).schema['extra'], db.sql('SELECT typeof(extra) FROM findings').fetchone()[0])\n"
	says(t, w.exec("python3", "-c", script, sweep).stdout, "careful-agent", "types String JSON")
}

func TestExampleSteps(t *testing.T) {
	t.Parallel()
	needPython(t, "pandas, pyarrow")
	needProgram(t, "duckdb")
	w := demoWorkspace(t)
	w.must(os.CopyFS(w.path("steps"), os.DirFS("../../examples/steps")))
	for graph, query := range map[string]string{
		// The clinic's one target is also a subset, so assay has its recall too.
		"python": `SELECT count(*) = 2 FROM by_owner b JOIN summary s USING (experiment) WHERE owner = 'health' AND scope = 'Clinic' AND abs(b.recall - s.recall) < 1e-9`,
		"duckdb": `SELECT count(*) = (SELECT count(DISTINCT (target, title)) FROM outcomes WHERE outcome = 'fp') AND count(*) > 0 FROM noise`,
	} {
		args := []string{"run", "steps/" + graph + ".yaml", "experiments/eager-agent", "experiments/budget-agent", "-d", "dataset.yaml", "-o", graph}
		w.assay(args...)
		if got := w.duckDB(graph, query); got.stdout != "true\n" {
			t.Errorf("%s: %s", graph, got.printed())
		}
		if ran := w.stages(args...).Ran; ran != 0 {
			t.Errorf("%s: a rerun ran %d steps", graph, ran)
		}
	}
}
