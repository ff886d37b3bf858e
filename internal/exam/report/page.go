// Package report words an exam's results for people, the same in the terminal and in summary.md.
package report

import (
	"fmt"
	"strings"

	"assay/internal/render/markup"
)

// Page is paragraphs and tables of plain text.
type Page struct{ blocks []block }

// block is a heading, a paragraph or a table.
type block struct {
	heading, text string
	table         *markup.Table
}

func (p *Page) heading(text string) { p.blocks = append(p.blocks, block{heading: text}) }

func (p *Page) say(format string, args ...any) {
	p.blocks = append(p.blocks, block{text: fmt.Sprintf(format, args...)})
}

// table adds a table that has rows.
func (p *Page) table(t *markup.Table) {
	if len(t.Rows) > 0 {
		p.blocks = append(p.blocks, block{table: t})
	}
}

// Markdown returns the page, with its first heading as the title.
func (p *Page) Markdown() string {
	var parts []string
	for i, b := range p.blocks {
		switch {
		case b.table != nil:
			parts = append(parts, b.table.Markdown())
		case b.heading == "":
			parts = append(parts, markup.Markdown(b.text)+"\n")
		case i == 0:
			parts = append(parts, "# "+markup.Markdown(b.heading)+"\n")
		default:
			parts = append(parts, "## "+markup.Markdown(b.heading)+"\n")
		}
	}
	return strings.Join(parts, "\n")
}

// Terminal returns the page with no heading but the first, and an empty line after it all.
func (p *Page) Terminal() string {
	var text strings.Builder
	for i, b := range p.blocks {
		switch {
		case b.table != nil:
			text.WriteString(b.table.Terminal() + "\n")
		case b.heading == "" || i == 0:
			text.WriteString(markup.Terminal(b.heading+b.text) + "\n\n")
		}
	}
	return text.String()
}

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
