package markup

import (
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Table is a grid of plain text. Its methods escape every cell, and align columns of numbers to the right.
type Table struct {
	Header []string
	Rows   [][]string
}

// NewTable starts a table with these column titles.
func NewTable(header ...string) *Table { return &Table{Header: header} }

// Add appends a row. Cells that it lacks are empty.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Terminal returns the table as aligned lines.
func (t *Table) Terminal() string {
	var b strings.Builder
	for _, row := range t.padded(Terminal, 0) {
		b.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
	return b.String()
}

// Markdown returns the table in GitHub's pipe syntax.
func (t *Table) Markdown() string {
	rows := t.padded(Markdown, len("--:"))
	rule := make([]string, len(t.Header))
	for column, title := range rows[0] {
		rule[column] = strings.Repeat("-", Width(title))
		if t.Numeric(column) {
			rule[column] = rule[column][1:] + ":"
		}
	}
	var b strings.Builder
	for _, row := range append([][]string{rows[0], rule}, rows[1:]...) {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return b.String()
}

var number = regexp.MustCompile(`^(n/a|-?|[-+<\[($]*\d[-+±–/%$.,\d hms()\[\]]*)$`)

// Numeric reports whether a column holds only numbers, as this package's Formats write them.
func (t *Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		if column < len(row) && !number.MatchString(row[column]) {
			return false
		}
	}
	return len(t.Rows) > 0
}

// padded returns the header and the rows, escaped, with each column's cells equally wide.
func (t *Table) padded(escape func(string) string, minWidth int) [][]string {
	rows := append([][]string{t.Header}, t.Rows...)
	grid := make([][]string, len(rows))
	for column := range t.Header {
		widest := minWidth
		for i, row := range rows {
			cell := ""
			if column < len(row) {
				cell = escape(row[column])
			}
			grid[i] = append(grid[i], cell)
			widest = max(widest, Width(cell))
		}
		right := t.Numeric(column)
		for _, row := range grid {
			if gap := strings.Repeat(" ", widest-Width(row[column])); right {
				row[column] = gap + row[column]
			} else {
				row[column] += gap
			}
		}
	}
	return grid
}

// anyLocale measures alike on every machine: the library's default widens "±" and "…" in an East Asian locale.
var anyLocale = runewidth.Condition{StrictEmojiNeutral: true}

// Width is the number of terminal columns that s takes.
func Width(s string) int { return anyLocale.StringWidth(s) }
