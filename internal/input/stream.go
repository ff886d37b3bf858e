package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"

	"assay/internal/sys/fault"
)

// lenient lets through what real tools write: a repeated key, and half of a surrogate pair in a shortened string.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Stream walks a JSON text of any size. Only the values that the caller takes whole are held in memory.
// After an error every method does nothing, and Err returns the error.
type Stream struct {
	name    string
	text    *window
	decoder *jsontext.Decoder
	origin  int64 // the offset at which the decoder started
	err     error
}

// NewStream starts at the first value of r.
func NewStream(name string, r io.Reader) *Stream {
	text := newWindow(transform.NewReader(Open(r), new(relaxer)))
	return &Stream{name: name, text: text, decoder: jsontext.NewDecoder(text, lenient)}
}

// Name returns the file's name.
func (s *Stream) Name() string { return s.name }

// Err returns the error that stopped the stream.
func (s *Stream) Err() error { return s.err }

// More reports whether another top-level value follows. It passes over commas between such values.
func (s *Stream) More() bool {
	if s.err != nil {
		return false
	}
	offset, restart := s.offset(), false
	for ; ; offset++ {
		s.text.advance(offset)
		c, ok := s.text.at(offset)
		if !ok {
			s.err = Place(s.name, s.text.line, s.text.failure())
			return false
		}
		if !isSpace(c) && c != ',' && c != dosEndOfFile {
			break
		}
		restart = restart || !isSpace(c)
	}
	if restart || s.text.next < offset {
		s.restart(offset)
	}
	return true
}

// Kind returns the first character of the next value: one of { [ " 0 t f n, or 0 after an error.
func (s *Stream) Kind() byte {
	if s.err != nil {
		return 0
	}
	kind := s.decoder.PeekKind()
	if kind == jsontext.KindInvalid {
		_, err := s.decoder.ReadToken()
		s.fail(err)
	}
	return byte(kind)
}

// Line returns the line on which the next value starts.
func (s *Stream) Line() int { return s.text.advance(s.start()) }

// Members yields the keys of the next value, an object or null. A member's value that the loop leaves is skipped.
func (s *Stream) Members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for open := s.enter('{'); open && s.continues('}'); {
			key := s.Value().Text()
			before := s.offset()
			if s.err != nil || !yield(key) {
				return
			}
			if s.offset() == before {
				s.Skip()
			}
		}
	}
}

// Elements yields the line of each element of the next value, and skips those that the loop leaves.
// Null counts as an empty list, and any other value as a list of one.
func (s *Stream) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		visit := func() bool {
			line, before := s.Line(), s.offset()
			if s.err != nil || !yield(line) {
				return false
			}
			if s.offset() == before {
				s.Skip()
			}
			return true
		}
		if kind := s.Kind(); kind != '[' && kind != 'n' {
			visit()
			return
		}
		for open := s.enter('['); open && s.continues(']') && visit(); {
		}
	}
}

// Value takes the next value whole.
func (s *Stream) Value() Value {
	s.Line()
	return Value(s.raw())
}

// Skip passes over the next value, whatever its size.
func (s *Stream) Skip() {
	for depth := s.decoder.StackDepth(); s.err == nil; {
		s.Line()
		s.token()
		if s.decoder.StackDepth() <= depth {
			return
		}
	}
}

// Decode takes the next value into v, as [Value.Decode] does. A value of the wrong shape is a skippable error.
func (s *Stream) Decode(v any) error {
	line := s.Line()
	raw := s.raw()
	if s.err != nil {
		return s.err
	}
	if err := decode(s.name, line, raw.Clone(), v); err != nil {
		return badRecord{err}
	}
	return nil
}

func (s *Stream) enter(opening byte) bool {
	line := s.Line()
	kind := s.Kind()
	if s.err == nil && kind != opening && kind != 'n' {
		s.err = fault.At(s.name, line, "expected %s, found %s", kindName(opening), kindName(kind))
	}
	s.token()
	return s.err == nil && kind == opening
}

// continues reports whether the open object or list goes on, and closes it if not.
func (s *Stream) continues(closing byte) bool {
	if s.Kind() == closing {
		s.token()
		return false
	}
	return s.err == nil
}

func (s *Stream) token() {
	if s.err != nil {
		return
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		s.fail(err)
	} else if s.decoder.StackDepth() > MaxDepth {
		s.fail(errTooDeep)
	}
}

// raw returns the next value, which is valid until the next call.
func (s *Stream) raw() jsontext.Value {
	if s.err != nil {
		return nil
	}
	raw, err := s.decoder.ReadValue()
	if err == nil {
		err = checkShape(raw)
	}
	if err != nil {
		s.fail(err)
		return nil
	}
	return raw
}

func (s *Stream) offset() int64 { return s.origin + s.decoder.InputOffset() }

// start returns the offset of the next value.
func (s *Stream) start() int64 {
	s.Kind()
	offset := max(s.offset(), s.text.mark)
	for {
		if c, _ := s.text.at(offset); !isSpace(c) && c != ',' && c != ':' {
			return offset
		}
		offset++
	}
}

func (s *Stream) restart(offset int64) {
	s.text.advance(offset)
	s.origin, s.text.next, s.err = offset, offset, nil
	s.decoder.Reset(s.text, lenient)
}

// brokenJSON marks a mistake of syntax, as opposed to a limit or a failed read.
type brokenJSON struct{ *fault.Input }

func (e brokenJSON) Unwrap() error { return e.Input }

const dosEndOfFile = 0x1a

const cutOff = "the JSON is cut off"

func (s *Stream) fail(err error) {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case s.text.failure() != nil && errors.Is(err, s.text.failure()):
		s.err = Place(s.name, s.text.line, s.text.failure())
	case isSyntax && strings.Count(string(syntax.JSONPointer), "/") > MaxDepth:
		s.err = Place(s.name, s.text.line, errTooDeep)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		s.err = brokenJSON{fault.At(s.name, s.text.lineAt(s.text.end()-1), cutOff)}
	case isSyntax:
		offset, cause := max(s.origin+syntax.ByteOffset, s.text.mark), syntax.Err.Error()
		// The decoder may have seen only the first byte of a character.
		if char, size := utf8.DecodeRune(s.text.ahead(offset, utf8.UTFMax)); size > 1 {
			cause = fmt.Sprintf("invalid character %q", char)
		}
		s.err = brokenJSON{fault.At(s.name, s.text.lineAt(offset), "invalid JSON: %s", cause)}
	default:
		s.err = Place(s.name, s.text.line, err)
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// checkShape holds valid JSON to the limits on nesting and on the number of values.
func checkShape(raw []byte) error {
	count := func(c byte) int { return bytes.Count(raw, []byte{c}) }
	if len(raw) < 2*MaxDepth || count('{')+count('[') <= MaxDepth && count(',') < MaxValues {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient)
	for commas := 0; commas < MaxValues; {
		if _, err := decoder.ReadToken(); err != nil || decoder.StackDepth() == 0 {
			return err
		}
		if decoder.StackDepth() > MaxDepth {
			return errTooDeep
		}
		if comesNext(decoder, ",") {
			commas++
		}
	}
	return errTooMany
}

// comesNext reports whether a separator follows the last token of a decoder that holds its whole text.
func comesNext(decoder *jsontext.Decoder, separator string) bool {
	return bytes.HasPrefix(bytes.TrimSpace(decoder.UnreadBuffer()), []byte(separator))
}

func kindName(kind byte) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "text"
	case 't', 'f':
		return "true or false"
	case 'n':
		return "null"
	}
	return "a number"
}
