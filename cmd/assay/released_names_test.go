package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/cli"
	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
)

// names holds, by kind, all that a user's program or script may rely on.
type names map[string][]string

func (n names) write(dir string) error {
	for kind, lines := range n {
		text := strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n") + "\n"
		if err := os.WriteFile(filepath.Join(dir, kind+".txt"), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (n names) mustHold(t *testing.T, dir string) {
	for kind, lines := range n {
		text, err := os.ReadFile(filepath.Join(dir, kind+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		slices.Sort(lines)
		for line := range strings.Lines(string(text)) {
			if _, held := slices.BinarySearch(lines, strings.TrimSpace(line)); !held {
				t.Errorf("%s: released, and now gone: %s", kind, line)
			}
		}
	}
}

func interfaceOf(t *testing.T) names {
	app, w := &cli.App{}, tour(t)
	flags := flagsOf(newRoot(app))
	return names{
		"flags": flags, "stages": portsOf(app.Stages), "exported": exportedNames(t),
		"columns": tableColumns(w), "json-keys": append(jsonKeys(w), printedKeys(w)...),
	}
}

func flagsOf(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	for _, set := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		set.VisitAll(func(f *pflag.Flag) {
			lines = append(lines, cmd.CommandPath()+" --"+f.Name)
			if f.Shorthand != "" {
				lines = append(lines, cmd.CommandPath()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	for _, sub := range cmd.Commands() {
		lines = append(lines, flagsOf(sub)...)
	}
	return lines
}

func portsOf(stages []stage.Stage) (lines []string) {
	for _, s := range stages {
		var needed []string
		for _, port := range s.Inputs {
			lines = append(lines, s.Name+" reads "+port.Name)
			if !port.Optional {
				needed = append(needed, port.Name)
			}
		}
		// A user's graph gives only these, so an input that is added must be optional.
		slices.Sort(needed)
		lines = append(lines, fmt.Sprint(s.Name, " needs only ", needed))
		for _, port := range s.Outputs {
			lines = append(lines, s.Name+" writes "+port.Name)
		}
		for _, param := range s.Params {
			lines = append(lines, fmt.Sprint(s.Name, " takes ", param.Name, " ", param.Type))
			for _, choice := range param.Choices {
				lines = append(lines, s.Name+" takes "+param.Name+"="+choice)
			}
		}
	}
	return lines
}

func (w *workspace) filesWith(extension string) []artifact.File {
	files, err := artifact.FromDir(w.dir, func(name string) bool { return path.Ext(name) == extension })
	w.must(err)
	return files
}

func tableColumns(w *workspace) (lines []string) {
	for _, file := range w.filesWith(table.Ext) {
		w.must(table.Open(file, func(opened *parquet.File) error {
			for _, column := range table.ColumnsOf(opened.Schema()) {
				lines = append(lines, fmt.Sprint(strings.TrimSuffix(path.Base(file.Name), table.Ext), ".", column.Name, " ", column.Type))
			}
			return nil
		}))
	}
	return lines
}

func jsonKeys(w *workspace) (lines []string) {
	for _, file := range w.filesWith(".json") {
		lines = append(lines, keyPaths(path.Base(file.Name)+" ", json.RawMessage(w.read(file.Name)))...)
	}
	return lines
}

// printedKeys returns the keys that --json prints. It needs the workspace of a tour.
func printedKeys(w *workspace) (lines []string) {
	const one, all = " demo/experiments/eager-agent -d demo/dataset.yaml", " -p demo/experiments -d demo/dataset.yaml"
	for _, command := range []string{
		"evaluate" + one, "evaluate" + all, "evaluate --force --dry-run" + one, "compare -p demo/experiments -o demo/comparison",
		"analyze" + one, "analyze" + all, "temporal" + one, "subset -r 0.7" + all, "review -o review.yaml" + all,
		"calibrate --labels demo/labels -d demo/dataset.yaml",
		"exam detect -o detect", "exam run --mode e2e --canned -o e2e", "versus -o versus",
		"gate versus --baseline gate.json --update-baseline", "gate versus --baseline gate.json",
		"stage truth --in dataset=demo/dataset.yaml --in truth=demo/gt --out truth", "stage metrics --describe", "cache ls",
	} {
		printed := w.assay(append(strings.Fields(command), "--json")...).stdout
		lines = append(lines, keyPaths("`"+command+"` ", json.RawMessage(printed))...)
	}
	for line := range strings.Lines(w.assay("import", "demo/labels/findings.jsonl").stdout) {
		lines = append(lines, keyPaths("`import` ", json.RawMessage(line))...)
	}
	return lines
}

// fixedKey tells a key of the format from one that is data, such as a file's name or a finding's id.
var fixedKey = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func keyPaths(prefix string, value json.RawMessage) (paths []string) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	if json.Unmarshal(value, &object) != nil && json.Unmarshal(value, &list) != nil {
		return nil
	}
	for _, item := range list {
		paths = append(paths, keyPaths(prefix+"[]", item)...)
	}
	for key, member := range object {
		if fixedKey.MatchString(key) {
			paths = append(paths, prefix+"."+key)
		} else {
			key = "*"
		}
		paths = append(paths, keyPaths(prefix+"."+key, member)...)
	}
	return paths
}

// exportedNames lists what another module can import, with the types of functions and fields.
func exportedNames(t *testing.T) (lines []string) {
	for pkg, files := range listPackages(t, "assay/...", `{{if ne .Name "main"}}{{join .GoFiles " "}}{{end}}`) {
		if strings.Contains(pkg, "/internal") {
			continue
		}
		for _, name := range files {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", strings.TrimPrefix(pkg, "assay"), name), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, decl := range file.Decls {
				for _, line := range declared(decl) {
					lines = append(lines, pkg+" "+line)
				}
			}
		}
	}
	return lines
}

func declared(decl ast.Decl) (lines []string) {
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if receiver := typesOf(node.Recv); receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				lines = append(lines, fmt.Sprintf("func (%s) %s(%s) (%s)", receiver, node.Name, typesOf(node.Type.Params), typesOf(node.Type.Results)))
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				lines = append(lines, name.Name)
			}
		case *ast.TypeSpec:
			lines = append(lines, "type "+node.Name.Name)
			if record, ok := node.Type.(*ast.StructType); ok {
				for _, field := range record.Fields.List {
					if field.Names == nil {
						lines = append(lines, node.Name.Name+" embeds "+types.ExprString(field.Type))
					}
					for _, name := range field.Names {
						lines = append(lines, node.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
					}
				}
			}
		default:
			return true
		}
		return false
	})
	return lines
}

func typesOf(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var all []string
	for _, field := range fields.List {
		all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(all, ", ")
}
