package cli

import (
	"path"

	"assay/internal/artifact"
	"assay/internal/fault"
	"assay/internal/markup"
	"assay/internal/table"
	"assay/schema"
)

// Unanswered returns the error for exit status 3 if files hold verdicts that are undecided.
// It serves the commands that run any graph, and so cannot say more.
func Unanswered(files []artifact.File) error {
	undecided := 0
	for _, file := range files {
		if path.Base(file.Name) != schema.Verdicts.Name+table.Ext {
			continue
		}
		err := table.Scan(file, func(row struct {
			Verdict schema.Decision `parquet:"verdict"`
		}) error {
			if row.Verdict == schema.Undecided {
				undecided++
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if undecided > 0 {
		return fault.Incomplete("%s undecided; the verdicts table says why", markup.Plural(undecided, "pair"))
	}
	return nil
}
