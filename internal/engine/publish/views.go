package publish

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/table"
	"assay/internal/sys/atomicfile"
	"assay/pipelines"
)

// ViewsName is the DuckDB script in every output folder.
const ViewsName = "views.sql"

const viewsHeader = "-- Written by assay."

func isOurViews(file string) bool {
	data, err := os.ReadFile(file)
	return err == nil && (len(data) == 0 || bytes.HasPrefix(data, []byte(viewsHeader)))
}

// WriteViews puts one script in dir over the tables of several output folders below it.
func WriteViews(dir string, files []string) error {
	target, script := filepath.Join(dir, ViewsName), views(files)
	switch have, err := os.ReadFile(target); {
	case bytes.Equal(have, script):
		return nil
	case err == nil && !isOurViews(target):
		return inTheWay(target)
	}
	return atomicfile.Write(target, script)
}

// views returns a DuckDB script with a view per table among files, which are relative to the
// script. Tables of one name stack. The views of pipelines/views.sql follow, where their tables are there.
func views(files []string) []byte {
	byTable := map[string][]string{}
	for _, file := range files {
		if name, ok := strings.CutSuffix(path.Base(file), table.Ext); ok {
			byTable[name] = append(byTable[name], quote(globEscaper.Replace(file), "'"))
		}
	}
	script := []byte(viewsHeader + " In this folder: duckdb -init views.sql\n")
	for _, name := range slices.Sorted(maps.Keys(byTable)) {
		script = fmt.Appendf(script, "CREATE OR REPLACE VIEW %s AS FROM read_parquet([%s], union_by_name = true, hive_partitioning = false);\n",
			quote(name, `"`), strings.Join(byTable[name], ", "))
	}
	const marker = "\n-- needs:"
	for _, view := range strings.Split(pipelines.Views, marker)[1:] {
		needs, sql, _ := strings.Cut(view, "\n")
		if !slices.ContainsFunc(strings.Fields(needs), func(name string) bool { return byTable[name] == nil }) {
			script = fmt.Appendf(script, "\n%s\n", strings.TrimSpace(sql))
		}
	}
	return script
}

// DuckDB reads every path as a pattern.
var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

// DuckDBLine returns the shell command that opens a folder's tables from anywhere.
func DuckDBLine(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return "cd " + ShellWord(dir) + " && duckdb -init " + ViewsName
}

// ShellWord quotes text for a shell, where it needs that.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
