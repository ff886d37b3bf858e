// Package report formats an exam's results for the terminal and for summary.md.
package report

import (
	"fmt"

	"assay/internal/render/markup"
)

// share writes "3 of 4 (75.0%)".
func share(part, whole int64) string {
	if whole == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%s)", part, whole, markup.Percent(float64(part)/float64(whole)))
}

// corpusName tells corpora apart by the start of their digest.
func corpusName(count int64, sha256 string, extra int64) string {
	name := fmt.Sprintf("%s (corpus %.12s)", markup.Plural(count, "scenario"), sha256)
	if extra > 0 {
		name += fmt.Sprintf(" and %d extra", extra)
	}
	return name
}

func scenarioName(id string, extra bool) string {
	if extra {
		return id + " (extra)"
	}
	return id
}
