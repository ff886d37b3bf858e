package input

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// HeadSize is how much of a file is looked at to tell its format, or to find a table's header.
const HeadSize = 64 << 10

// CSV streams the rows of a table as records. The header is the fullest early row that isHeader accepts, with cells parted
// by commas, semicolons, tabs or bars; rows above it are titles, and a later header starts another table. Rows that only
// decorate the table are passed over: if r is a [Text], its Doubts name those that have text.
// The keys are in lower case.
// Reading goes on after a [Skippable] error.
func CSV(name string, r io.Reader, isHeader func(cells []string) bool) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		text := Open(r)
		head, err := text.Head(HeadSize)
		layout, found := findHeader(head, isHeader)
		if !found {
			if err == nil {
				err = errors.New("no row of the table is the expected header")
			}
			yield(nil, Place(name, 0, err))
			return
		}
		layout.passOverTitles(text, head)
		table := rowReader{text: newWindow(text), delimiter: layout.delimiter}
		table.text.at(layout.body - 1)
		for table.offset = layout.body; table.more(); {
			line := table.text.line
			cells, err := table.row()
			switch {
			case err != nil:
				if !yield(nil, table.explain(name, line, err)) || !errors.Is(err, errAfterQuote) {
					return
				}
			case isRule(cells) || slices.EqualFunc(cells, layout.header, SameKey):
			case layout.isRemark(cells):
				text.passedOver.add(line, cells)
			case layout.isNextHeader(cells, isHeader):
				layout.setHeader(cells)
			default:
				if layout.hasOnlyFirst(cells) {
					text.lone.add(line, cells)
				} else {
					text.hasFullerRow = true
				}
				if !yield(layout.record(name, line, cells, table.unended)) {
					return
				}
			}
		}
		if err := table.text.failure(); err != nil {
			yield(nil, Place(name, table.text.line, err))
		}
	}
}

// Header returns the header that CSV would find in a file that starts with head, or nil.
func Header(head []byte, isHeader func(cells []string) bool) []string {
	layout, _ := findHeader(head, isHeader)
	return layout.header
}

type layout struct {
	delimiter byte
	header    []string
	named     int   // the header's cells that are not blank
	start     int64 // the offset of the header
	body      int64 // the offset of the first row
	width     int   // the fewest cells that a row has had
}

// findHeader takes the delimiter that gives the earliest header, and then the fullest. A header of one column may
// be a title, so it comes last.
func findHeader(head []byte, isHeader func([]string) bool) (best layout, found bool) {
	for _, delimiter := range []byte(",;\t|") {
		next := fullestHeader(head, delimiter, isHeader)
		earlier, fuller := next.body < best.body && next.named > 1, next.named > best.named
		if earlier || fuller && (next.body == best.body || best.named <= 1) {
			best = next
		}
	}
	return best, best.named > 0
}

// fullestHeader looks past the first row that could be the header, since that may be a note such as "Title,May scan",
// but not as far as a second table.
func fullestHeader(head []byte, delimiter byte, isHeader func([]string) bool) (best layout) {
	const mostRows = 50
	table := rowReader{text: newWindow(bytes.NewReader(head)), delimiter: delimiter}
	for rows := 0; rows < mostRows && table.more(); rows++ {
		start := table.offset
		cells, err := table.row()
		if err != nil {
			table.offset = table.text.nextLine(start)
		}
		if countText(cells) <= best.named || !isHeader(cells) {
			continue
		}
		next := layout{delimiter: delimiter, start: start, body: table.offset}
		next.setHeader(cells)
		if best.named > 1 && next.isNextHeader(best.header, isHeader) {
			break
		}
		best = next
	}
	return best
}

func (l *layout) setHeader(cells []string) {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	l.header, l.named, l.width = cells, countText(cells), len(cells)
}

// isNextHeader tells another header from a row in which a column's name happens to stand: it takes two names.
func (l *layout) isNextHeader(cells []string, isHeader func([]string) bool) bool {
	accepted := isHeader(cells)
	if !accepted && (!hasText(cells[0]) || !HasKey(l.header, cells[0])) {
		return false
	}
	const mostCompared = 50
	shared, oneIsEnough := 0, false
	for _, cell := range cells[:min(len(cells), mostCompared)] {
		if hasText(cell) && HasKey(l.header, cell) {
			shared++
		}
		oneIsEnough = oneIsEnough || isHeader([]string{cell})
	}
	return shared >= 2 && (accepted || 2*shared >= len(cells)) || accepted && !oneIsEnough
}

func (l *layout) passOverTitles(text *Text, head []byte) {
	line := 0
	for row := range strings.Lines(string(head[:l.start])) {
		cells := strings.Split(row, string(l.delimiter))
		line++
		if !isRule(cells) && !strings.HasPrefix(row, "sep=") {
			text.passedOver.add(line, cells)
		}
	}
}

// isRule reports whether a row has no text: it is blank, a rule or a code fence.
func isRule(cells []string) bool {
	return onlyHas(cells, "-=:") || len(cells) == 1 && strings.HasPrefix(cells[0], "```")
}

// isRemark reports whether a row is a comment or a spreadsheet's totals.
func (l *layout) isRemark(cells []string) bool {
	first := strings.TrimSpace(cells[0])
	switch keyword(strings.TrimSuffix(first, ":")) {
	case "total", "totals", "grand total", "subtotal", "sum":
		return len(cells) > 1 && onlyHas(cells[1:], "0123456789.,-% ")
	}
	return len(cells) == 1 && len(l.header) > 1 && strings.HasPrefix(first, "#")
}

// hasOnlyFirst reports whether a row has text in the first named column alone.
func (l *layout) hasOnlyFirst(cells []string) bool {
	first := max(slices.IndexFunc(l.header, hasText), 0)
	return first < len(cells) && countText(cells) == 1 && hasText(cells[first])
}

func onlyHas(cells []string, characters string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(strings.TrimSpace(cell), characters) != "" })
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

func countText(cells []string) (n int) {
	for _, cell := range cells {
		if hasText(cell) {
			n++
		}
	}
	return n
}

func (l *layout) record(name string, line int, cells []string, unended bool) (*Record, error) {
	columns := len(l.header)
	used := columns
	if l.delimiter == '|' && l.header[columns-1] == "" {
		used-- // a Markdown row ends in a bar
	}
	switch {
	case len(cells) > columns && countText(cells[used:]) > 0:
		return nil, Bad(name, line, "the row has %d cells and the header %d: put quotes round a cell that holds %q", len(cells), columns, l.delimiter)
	case len(cells) < l.width && (unended || len(cells) == 1):
		// Some programs leave out empty cells at the end of a row, so only these two cases are suspect.
		return nil, Bad(name, line, "the row has %d of the header's %d cells: it is cut off, or no part of the table", len(cells), columns)
	}
	l.width = min(l.width, len(cells))
	record := &Record{File: name, Line: line, Fields: make([]Field, 0, len(l.header))}
	for i, key := range l.header {
		var value Value
		if i < len(cells) && hasText(cells[i]) {
			value = String(strings.TrimSpace(cells[i]))
		}
		if key == "" {
			key = "column_" + strconv.Itoa(i+1)
		}
		record.Fields = append(record.Fields, Field{Key: strings.ToLower(key), Value: value})
	}
	return record, nil
}
