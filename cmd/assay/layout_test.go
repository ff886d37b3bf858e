package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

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

// groupOf returns the folder of internal/ that a package is in, or "".
func groupOf(path string) string {
	rest, inside := strings.CutPrefix(path, "assay/internal/")
	if !inside {
		return ""
	}
	group, _, _ := strings.Cut(rest, "/")
	return group
}

// wordsOfComment returns the words of a package's comment that follow mark.
func wordsOfComment(t *testing.T, dir, mark string) []string {
	files, err := filepath.Glob(filepath.Join("../..", dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if _, rest, found := strings.Cut(file.Doc.Text(), mark); found {
			return strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
		}
	}
	t.Fatalf("%s has no package comment with the words %q", dir, mark)
	return nil
}

func TestGroupsImportWhatTheirCommentsAllow(t *testing.T) {
	t.Parallel()
	allowed := map[string][]string{}
	for path, imports := range listPackages(t, "assay/internal/...", `{{join .Imports " "}}`) {
		from := groupOf(path)
		if allowed[from] == nil {
			allowed[from] = wordsOfComment(t, "internal/"+from, "It may import")
		}
		for _, imported := range imports {
			to := groupOf(imported)
			servesTests := to == "testkit" && strings.HasSuffix(path, "test")
			if to != "" && to != from && !servesTests && !slices.Contains(allowed[from], to) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
	products := []string{"scoring", "exam", "versus"}
	for from, groups := range allowed {
		for _, to := range groups {
			if slices.Contains(allowed[to], from) || slices.Contains(products, from) && slices.Contains(products, to) {
				t.Errorf("%s must not be allowed to import %s", from, to)
			}
		}
	}
}

func TestStagesAreMappedAndReachNothingAboveThem(t *testing.T) {
	t.Parallel()
	mapped := wordsOfComment(t, "stages", "Package")
	for stage, deps := range listPackages(t, "assay/stages/...", `{{join .Deps " "}}`) {
		if name, ok := strings.CutPrefix(stage, "assay/stages/"); ok && !slices.Contains(mapped, name) {
			t.Errorf("stages/doc.go does not name %s", name)
		}
		for _, dep := range deps {
			if group := groupOf(dep); group == "cli" || group == "command" || dep == "assay/internal/engine/graph" || dep == "assay/internal/engine/publish" {
				t.Errorf("%s reaches %s", stage, dep)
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
