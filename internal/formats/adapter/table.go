package adapter

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// readRows gives each cell as text, under its header as that is written.
func readRows(name string, r io.Reader, head []byte, yield yieldDocument) {
	header := headerOf(head)
	for row, err := range input.CSV(name, r, func(cells []string) bool { return slices.Equal(cells, header) }) {
		var doc document
		if err == nil {
			cells := make(map[string]any, len(header))
			for i, field := range row.Fields {
				if i < len(header) && header[i] != "" {
					field.Key = header[i]
				}
				if _, twice := cells[field.Key]; twice {
					yield(doc, fault.At(name, 0, "two columns are called %s: rename one", input.Quote(field.Key)))
					return
				}
				cells[field.Key] = field.Value.Text()
				doc.size += len(field.Value)
			}
			doc.value, doc.line = cells, row.Line
		}
		if !yield(doc, err) {
			return
		}
	}
}

// headerOf returns the first line that names two columns, since any names may be meant. Lines above it are titles.
func headerOf(head []byte) (first []string) {
	const mostTitles = 10
	lines := 0
	for line := range bytes.Lines(head) {
		cells := input.Header(line, func([]string) bool { return true })
		if len(cells) == 0 || strings.HasPrefix(cells[0], "# ") {
			continue
		}
		if len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })) > 1 {
			return cells
		}
		lines++
		if first == nil {
			first = cells
		} else if lines > mostTitles {
			break
		}
	}
	return first
}
