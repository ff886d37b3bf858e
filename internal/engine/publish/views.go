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
	"assay/pipelines"
)

// ViewsName is the DuckDB script in every output folder.
const ViewsName = "views.sql"

const viewsHeader = "-- Written by assay."

func isOurViews(file string) bool {
	data, err := os.ReadFile(file)
	return err == nil && (len(data) == 0 || bytes.HasPrefix(data, []byte(viewsHeader)))
}

// preamble lets a notebook load the script from anywhere. The folder's name is escaped, as DuckDB reads it as a pattern.
const preamble = viewsHeader + ` In this folder: duckdb -init views.sql
-- From anywhere else, first: SET VARIABLE assay_folder = 'this/folder';
-- A rerun replaces this file, so keep views of your own in another.
CREATE OR REPLACE MACRO assay_path(file) AS
  coalesce(regexp_replace(getvariable('assay_folder'), '[\[*?]', '[\0]', 'g') || '/', '') || file;
`

// views returns a DuckDB script with a view per table among files, which are relative to the script.
// Tables of one name stack.
func views(files []string) []byte {
	byTable := map[string][]string{}
	for _, file := range files {
		if name, ok := strings.CutSuffix(path.Base(file), table.Ext); ok {
			byTable[name] = append(byTable[name], "assay_path("+quote(globEscaper.Replace(file), "'")+")")
		}
	}
	script, names := []byte(preamble), slices.Sorted(maps.Keys(byTable))
	for _, name := range names {
		script = fmt.Appendf(script, "%sread_parquet([%s], union_by_name = true, hive_partitioning = false);\n", viewStart(name), strings.Join(byTable[name], ", "))
	}
	return appendJoins(script, names)
}

func viewStart(name string) string { return "CREATE OR REPLACE VIEW " + quote(name, `"`) + " AS FROM " }

// appendJoins adds each view of pipelines/views.sql whose tables are there.
func appendJoins(script []byte, tables []string) []byte {
	const marker = "\n-- needs:"
	for _, view := range strings.Split(pipelines.Views, marker)[1:] {
		needs, sql, _ := strings.Cut(view, "\n")
		if !slices.ContainsFunc(strings.Fields(needs), func(name string) bool { return !slices.Contains(tables, name) }) {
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
