package guard

import (
	"path"

	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Incomplete returns the error for exit status 3 if files hold verdicts that are undecided, or an
// agent's resolutions that ended in an error. It serves the commands that run any graph, and so cannot say more.
func (Guard) Incomplete(files []artifact.File) error {
	undecided, err := countRows(files, schema.Verdicts.Name, func(row struct {
		Verdict schema.Decision `parquet:"verdict"`
	}) bool {
		return row.Verdict == schema.Undecided
	})
	if err != nil {
		return err
	}
	if undecided > 0 {
		return fault.Incomplete("%s undecided; the verdicts table says why", markup.Plural(undecided, "pair"))
	}
	failed, err := countRows(files, schema.Resolutions.Name, func(row schema.Resolution) bool { return row.Error != "" })
	if err == nil && failed > 0 {
		return fault.Incomplete("%s ended in an error; the resolutions table says why", markup.Plural(failed, "finding"))
	}
	return err
}

func countRows[R any](files []artifact.File, tableName string, counts func(R) bool) (int, error) {
	n := 0
	for _, file := range files {
		if path.Base(file.Name) != tableName+table.Ext {
			continue
		}
		err := table.Scan(file, func(row R) error {
			if counts(row) {
				n++
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return n, nil
}
