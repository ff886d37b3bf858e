package publish

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/sys/atomicfile"
)

// batchMacro reads a table from whatever output folders there are when the script is loaded, and names each
// row after its folder. So the script outlives experiments that are added, renamed or removed.
const batchMacro = `SET VARIABLE assay_tables = (SELECT list(DISTINCT parse_filename(file)) FROM glob(assay_path(%[1]s || '*.parquet')));
CREATE OR REPLACE MACRO assay_batch(file) AS TABLE
  SELECT * EXCLUDE (filename) REPLACE (parse_path(filename, 'system')[-4] AS experiment) FROM (
    FROM read_parquet(assay_path(%[1]s || if(file IN getvariable('assay_tables'), file, getvariable('assay_tables')[1])),
                      union_by_name = true, hive_partitioning = false, filename = true)
    WHERE file IN getvariable('assay_tables')
    UNION ALL BY NAME SELECT '' AS experiment WHERE false);
`

// WriteBatchViews puts one script in dir over all the output folders dir/*/outputs.
func WriteBatchViews(dir, outputs string) error {
	files, _ := fs.Glob(os.DirFS(dir), "*/"+globEscaper.Replace(outputs)+"/tables/*"+table.Ext)
	if files == nil {
		return nil
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(path.Base(file), table.Ext)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	script := fmt.Appendf([]byte(preamble), batchMacro, batchPattern(outputs))
	for _, name := range names {
		script = fmt.Appendf(script, "%sassay_batch(%s);\n", viewStart(name), quote(name+table.Ext, "'"))
	}
	script = appendJoins(script, names)

	target := filepath.Join(dir, ViewsName)
	switch have, err := os.ReadFile(target); {
	case bytes.Equal(have, script):
		return nil
	case err == nil && !isOurViews(target):
		return inTheWay(target)
	}
	return atomicfile.Write(target, script)
}

func batchPattern(outputs string) string {
	return quote("*/"+globEscaper.Replace(outputs)+"/tables/", "'")
}

// addToBatch gives the script of the batch that dir belongs to, if there is one, a view for each table among files.
func addToBatch(dir string, files []artifact.File) error {
	dir, _ = filepath.Abs(dir)
	batch, outputs := filepath.Join(dir, "..", ".."), filepath.Base(dir)
	script, _ := os.ReadFile(filepath.Join(batch, ViewsName))
	if !bytes.HasPrefix(script, []byte(viewsHeader)) || !bytes.Contains(script, []byte("/"+outputs+"/tables/")) || IsOutput(batch) {
		return nil
	}
	lacks := func(file artifact.File) bool {
		name, isTable := strings.CutSuffix(path.Base(file.Name), table.Ext)
		return isTable && !bytes.Contains(script, []byte(viewStart(name)+"assay_batch"))
	}
	if slices.ContainsFunc(files, lacks) {
		return WriteBatchViews(batch, outputs)
	}
	return nil
}
