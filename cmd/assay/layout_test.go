package main

import (
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/pipelines"
)

// listPackages returns, for each package, the words of a `go list` template.
func listPackages(t *testing.T, pattern, template string) map[string][]string {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} "+template, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	layerOf := func(path string) int {
		return slices.IndexFunc([]string{"assay/cmd", "assay/stages", "assay/internal", "assay/schema"},
			func(layer string) bool { return strings.HasPrefix(path, layer) })
	}
	for path, imports := range listPackages(t, "assay/...", `{{join .Imports " "}}`) {
		for _, imported := range imports {
			from, to := layerOf(path), layerOf(imported)
			if to >= 0 && (to < from || to == from && strings.HasPrefix(path, "assay/stages")) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

func TestOnlyBinariesThatAskAModelLinkAnSDK(t *testing.T) {
	t.Parallel()
	for path, deps := range listPackages(t, "assay/cmd/...", `{{join .Deps " "}}`) {
		if asks := path == "assay/cmd/assay" || path == "assay/cmd/assay-match"; asks != slices.Contains(deps, "assay/internal/model/connect") {
			t.Errorf("%s: links the model clients: %t", path, !asks)
		}
	}
}

func TestBuiltinGraphsFitTheirStages(t *testing.T) {
	app := &cli.App{}
	newRoot(app)
	runner := graph.NewRunner(nil, app.Stages, false)
	files, err := fs.Glob(pipelines.Graphs, "*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for _, file := range files {
		for _, step := range graph.Builtin(strings.TrimSuffix(file, ".yaml")).Steps {
			if _, ok := runner.Stage(step.Stage); !ok {
				t.Errorf("%s names the unknown stage %s", file, step.Stage)
			}
			used[step.Stage] = true
		}
	}
	for _, s := range app.Stages {
		if !used[s.Name] {
			t.Errorf("stage %s is listed twice, or is in no graph", s.Name)
		}
		delete(used, s.Name)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || cmd.Short == "" {
			t.Errorf("%s lacks an example or a summary", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(newRoot(&cli.App{}))
}
