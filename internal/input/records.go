package input

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"assay/internal/sys/fault"
)

// Records streams the objects of a JSON file: JSON Lines, pretty-printed objects one after another, an array,
// or an object that holds the array under one of the keys in lists. Reading goes on after a [Skippable] error.
func Records(name string, r io.Reader, lists ...string) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		reader := recordReader{Stream: NewStream(name, r), lists: lists, yield: yield}
		for reader.More() {
			if !reader.topLevel() {
				return
			}
		}
		if reader.err != nil {
			yield(nil, reader.err)
		}
	}
}

// recordReader's methods return false once the caller has left the loop.
type recordReader struct {
	*Stream
	lists       []string
	yield       func(*Record, error) bool
	plain       bool // a record has stood at the top level, so objects there are no wrappers
	wrapperLine int
	spans       []span
}

// span is where a key and its value lie in a record.
type span struct{ key, keyEnd, value, valueEnd int }

func (r *recordReader) topLevel() bool {
	start, line := r.text.mark, r.text.line
	switch first, _ := r.text.at(start); {
	case first == '[' && r.opensRecords(start):
		return r.list()
	case first != '{':
		end := r.text.nextLine(start)
		if end == r.text.end() && r.text.failure() != nil {
			r.fail(r.text.failure())
			return true
		}
		found := Quote(string(bytes.TrimSpace(r.text.slice(start, end))))
		r.restart(end)
		return r.yield(nil, Bad(r.name, line, "expected a JSON object, found %s", found))
	}
	record, wrapper := r.object(!r.plain)
	if wrapper {
		r.wrapperLine = line
		return r.wrapper()
	}
	if broken, ok := errors.AsType[brokenJSON](r.err); ok {
		if !r.skipBroken(start, broken.Input) {
			return true
		}
		return r.yield(nil, badRecord(broken))
	}
	if r.plain = true; r.wrapperLine > 0 && r.err == nil {
		r.err = fault.At(r.name, r.wrapperLine, "this object holds a list of records, and line %d is a record by itself: use one form", line)
	}
	return r.err != nil || r.yield(record, nil)
}

// opensRecords tells a list of records from a line of a log, such as "[INF] done".
func (r *recordReader) opensRecords(bracket int64) bool {
	for offset := bracket + 1; ; offset++ {
		if c, ok := r.text.at(offset); !isSpace(c) {
			return !ok || c == '{' || c == ']'
		}
	}
}

// wrapper reads an object from its list of records on.
func (r *recordReader) wrapper() bool {
	for more := r.list(); more; {
		if !r.continues('}') {
			return true
		}
		if r.isList(r.Value().Text()) {
			more = r.list()
		} else {
			r.Skip()
		}
	}
	return false
}

// isList reports whether the value that follows key is the list of records.
func (r *recordReader) isList(key string) bool { return isOneOf(key, r.lists) && r.Kind() == '[' }

func (r *recordReader) list() bool {
	for record, err := range r.Records() {
		if !r.yield(record, err) {
			return false
		}
	}
	return true
}

// Records yields the elements of the next value as records. It yields skippable errors only: check Err afterwards.
func (s *Stream) Records() iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for range s.Elements() {
			if record, err := s.Record(); s.err != nil || !yield(record, err) {
				return
			}
		}
	}
}

// Record takes the next value as a record. A value that is no object is a skippable error.
func (s *Stream) Record() (*Record, error) {
	line := s.Line()
	if kind := s.Kind(); kind != '{' && s.err == nil {
		s.Skip()
		return nil, Bad(s.name, line, "expected a JSON object, found %s", kindName(kind))
	}
	record, _ := (&recordReader{Stream: s}).object(false)
	return record, s.err
}

// object reads the object at the mark. If it may be a wrapper and proves to be one, object stops before its list.
func (r *recordReader) object(mayWrap bool) (record *Record, wrapper bool) {
	start, line := r.text.mark, r.text.line
	locate := func() (from, to int) {
		size := len(r.raw())
		to = int(r.offset() - start)
		return to - size, to
	}
	r.spans = r.spans[:0]
	for r.token(); r.continues('}'); {
		var at span
		at.key, at.keyEnd = locate()
		if mayWrap && r.err == nil && r.isList(Value(r.text.slice(start+int64(at.key), r.offset())).Text()) {
			return nil, true
		}
		at.value, at.valueEnd = locate()
		if r.spans = append(r.spans, at); len(r.spans) > MaxFields {
			r.fail(errTooWide)
		}
	}
	if r.err != nil {
		return nil, false
	}
	whole := Value(r.text.slice(start, r.offset()))
	record = &Record{File: r.name, Line: line, Fields: make([]Field, len(r.spans)), text: string(whole)}
	for i, at := range r.spans {
		record.Fields[i] = Field{Key: strings.TrimSpace(whole[at.key:at.keyEnd].Text()), Value: whole[at.value:at.valueEnd], offset: at.value}
	}
	return record, false
}

// skipBroken moves past the broken object that begins at start, and reports whether one record is all that it lost.
func (r *recordReader) skipBroken(start int64, broken *fault.Input) bool {
	next := r.text.nextLine(start)
	firstLine := bytes.TrimSpace(r.text.slice(start, next))
	if string(firstLine) != "{" {
		// The parser notices that a line is cut off only in the lines after it.
		if broken.Line > r.text.line || strings.Contains(broken.Cause, `'\n'`) {
			broken.Line, broken.Cause = r.text.line, cutOff
		}
		r.restart(next)
		return true
	}
	// A pretty-printed object ends where the next one starts.
	for c, ok := r.text.at(next); ok && c != '{'; c, ok = r.text.at(next) {
		r.text.advance(next)
		end := r.text.nextLine(next)
		if key, _, found := bytes.Cut(r.text.slice(next, end), []byte(":")); found && isOneOf(strings.Trim(string(key), " \t\"'"), r.lists) {
			return false
		}
		next = end
	}
	r.restart(next)
	return true
}
