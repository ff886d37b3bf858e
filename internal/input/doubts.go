package input

import (
	"fmt"
	"strings"

	"assay/internal/sys/fault"
)

// Doubts returns the warnings on the text that has been read so far: a guessed encoding, and rows of a table that were
// passed over or may be no records.
func (t *Text) Doubts(name string) (doubts []*fault.Input) {
	if line := t.cleaner.guessedAt; line > 0 {
		doubts = append(doubts, fault.At(name, line, "the text is not UTF-8, and is read as Windows-1252: if it is in another encoding, save it as UTF-8"))
	}
	if rows := t.passedOver; rows.count > 0 {
		doubts = append(doubts, fault.At(name, rows.line, "passed over as no part of the table: %s", rows))
	}
	if rows := t.lone; rows.count > 0 && t.hasFullerRow {
		doubts = append(doubts, fault.At(name, rows.line, "read as a record, though a row with only a first cell may be a heading or a footer: %s", rows))
	}
	return doubts
}

// oddRows counts rows of one kind, and keeps the first.
type oddRows struct {
	count, line int
	text        string
}

func (o *oddRows) add(line int, cells []string) {
	o.count++
	if o.count == 1 {
		o.line, o.text = line, strings.TrimSpace(strings.Join(cells, " "))
	}
}

func (o oddRows) String() string {
	if o.count == 1 {
		return Quote(o.text)
	}
	return fmt.Sprintf("%s and %d more", Quote(o.text), o.count-1)
}
