package input

import (
	"errors"
	"strings"

	"assay/internal/sys/fault"
)

// rowReader splits rows into cells, which encoding/csv cannot do for files that people type. When strict, it refuses
// a quote in a bare cell and a space after a closing quote. With LazyQuotes, that space or a quote that never closes
// swallows the rows after it without an error.
type rowReader struct {
	text      *window
	delimiter byte
	offset    int64
	unended   bool // the last row had no line end
}

var (
	errOpenQuote  = errors.New("a quoted cell never closes: the file is cut off, or a quote is missing")
	errAfterQuote = errors.New(`text follows a closing quote: write a quote inside a quoted cell as ""`)
)

func (t *rowReader) more() bool {
	t.text.advance(t.offset)
	_, ok := t.text.at(t.offset)
	return ok
}

func (t *rowReader) explain(name string, line int, err error) error {
	if errors.Is(err, errAfterQuote) {
		return Bad(name, line, "%v", err)
	}
	return fault.At(name, line, "%v", err)
}

func (t *rowReader) row() (cells []string, err error) {
	for len(cells) < MaxFields {
		cell, err := t.cell()
		c, ok := t.text.at(t.offset)
		if !ok && t.text.failure() != nil {
			return nil, t.text.failure()
		}
		if err == nil && ok && c != t.delimiter && c != '\n' {
			err, t.offset = errAfterQuote, t.text.nextLine(t.text.mark)
		}
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		t.unended = !ok
		if ok {
			t.offset++
		}
		if c != t.delimiter {
			return cells, nil
		}
	}
	return nil, errTooWide
}

func (t *rowReader) cell() (string, error) {
	t.skipSpaces()
	start := t.offset
	c, ok := t.text.at(start)
	if c != '"' {
		for ; ok && c != t.delimiter && c != '\n'; c, ok = t.text.at(t.offset) {
			t.offset++
			if c == '\\' && t.delimiter == '|' {
				if next, _ := t.text.at(t.offset); next == '|' {
					t.offset++ // Markdown's escape
				}
			}
		}
		cell := string(t.text.slice(start, t.offset))
		if t.delimiter == '|' {
			cell = strings.ReplaceAll(cell, `\|`, "|")
		}
		return cell, nil
	}
	for c == '"' {
		t.offset = t.text.find('"', t.offset+1)
		if _, closed := t.text.at(t.offset); !closed {
			return "", errOpenQuote
		}
		t.offset++
		c, _ = t.text.at(t.offset)
	}
	cell := strings.ReplaceAll(string(t.text.slice(start+1, t.offset-1)), `""`, `"`)
	t.skipSpaces()
	return cell, nil
}

func (t *rowReader) skipSpaces() {
	for c, _ := t.text.at(t.offset); c == ' '; c, _ = t.text.at(t.offset) {
		t.offset++
	}
}
