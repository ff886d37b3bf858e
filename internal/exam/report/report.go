// Package report formats an exam's results for the terminal and for summary.md.
package report

import (
	"fmt"

	"assay/internal/render/markup"
	"assay/schema"
)

func rate(r *float64) string { return markup.Optional(markup.Percent, r) }

// share writes "3 of 4 (75.0%)".
func share(part, whole int64) string {
	if whole == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%s)", part, whole, markup.Percent(float64(part)/float64(whole)))
}

// CorpusName tells corpora apart by the start of their digest.
func CorpusName(c schema.Corpus) string {
	name := fmt.Sprintf("%s (corpus %.12s)", markup.Plural(c.Count, "scenario"), c.SHA256)
	if c.Extra > 0 {
		name += fmt.Sprintf(" and %d extra", c.Extra)
	}
	if c.Selection != "" {
		name = "those " + c.Selection + " among " + name
	}
	return name
}

// shownRows is how many rows of a table the terminal gets.
const shownRows = 15

// brief adds a table's first rows, and says where the others are.
func brief(doc *markup.Document, table *markup.Table, shown int, where string) {
	more := len(table.Rows) - shown
	table.Rows = table.Rows[:min(len(table.Rows), shown)]
	doc.Table(table)
	if more > 0 {
		doc.Paragraphf("%s lists %d more.", where, more)
	}
}

func scenarioName(id string, extra bool) string {
	if extra {
		return id + " (extra)"
	}
	return id
}
