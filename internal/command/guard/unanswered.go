package guard

import (
	"assay/internal/engine/artifact"
	"assay/internal/engine/table"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Incomplete returns the error for exit status 3 if files hold verdicts that are undecided, or an
// agent's resolutions that ended in an error. It serves the commands that run any graph, and so cannot say more.
func (Guard) Incomplete(files []artifact.File) error {
	var undecided, failed int
	err := table.Each(files, schema.Table[verdictColumn](schema.Verdicts), func(row verdictColumn) {
		if row.Verdict == schema.Undecided {
			undecided++
		}
	})
	if err != nil {
		return err
	}
	if undecided > 0 {
		return fault.Incomplete("%s undecided; the verdicts table says why", markup.Plural(undecided, "pair"))
	}
	err = table.Each(files, schema.Resolutions, func(row schema.Resolution) {
		if row.Error != "" {
			failed++
		}
	})
	if err == nil && failed > 0 {
		return fault.Incomplete("%s ended in an error; the resolutions table says why", markup.Plural(failed, "finding"))
	}
	return err
}

// verdictColumn spares the decoding of the other columns of a large table.
type verdictColumn struct {
	Verdict schema.Decision `parquet:"verdict"`
}
