package input

import (
	"fmt"
	"strings"
	"time"
)

// Record is a JSON object or a CSV row.
//
// Its getters take a field's names, the preferred one first, and compare them by [SameKey]. A field that is absent,
// null or blank gives the zero value. So does one that cannot be read, and Err then says why: get all, then check once.
type Record struct {
	File   string
	Line   int
	Fields []Field // in the file's order
	Origin string  // what made the record, if that was not the file itself; errors name it
	text   string  // the JSON that the fields lie in
	err    error
}

// Field is a key, without spaces round it, and its value.
type Field struct {
	Key    string
	Value  Value
	offset int // in the record's text
	taken  bool
}

// JSON returns the object as the file has it, or "" for a row.
func (r *Record) JSON() Value { return Value(r.text) }

// Err returns the first mistake that a getter met, as a skippable error.
func (r *Record) Err() error { return r.err }

// Fail notes a mistake in the record, unless there is an earlier one.
func (r *Record) Fail(format string, args ...any) { r.failAt(Field{}, format, args...) }

func (r *Record) failAt(field Field, format string, args ...any) {
	if r.err == nil {
		if r.Origin != "" {
			format, args = "%s: "+format, append([]any{r.Origin}, args...)
		}
		r.err = Bad(r.File, r.Line+strings.Count(r.text[:min(field.offset, len(r.text))], "\n"), format, args...)
	}
}

// Has reports whether the record has a field of any of these names, even a blank one.
func (r *Record) Has(names ...string) bool {
	for _, field := range r.Fields {
		if isOneOf(field.Key, names) {
			return true
		}
	}
	return false
}

// Keys returns the record's keys.
func (r *Record) Keys() []string {
	keys := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		keys[i] = field.Key
	}
	return keys
}

// Rest returns the fields that no getter has taken.
func (r *Record) Rest() []Field {
	var rest []Field
	for _, field := range r.Fields {
		if !field.taken {
			rest = append(rest, field)
		}
	}
	return rest
}

// Peek returns a field's value and leaves it among the rest.
func (r *Record) Peek(names ...string) Value { return r.find(names, false).Value }

// Value returns a field as it is written.
func (r *Record) Value(names ...string) Value { return r.find(names, true).Value }

// Text returns a field as by [Value.Text].
func (r *Record) Text(names ...string) string { return r.Value(names...).Text() }

// Word returns a field as by [Value.Word].
func (r *Record) Word(names ...string) string { return r.Value(names...).Word() }

// Number returns a field as by [Value.Number].
func (r *Record) Number(names ...string) *float64 { return Get(r, Value.Number, names...) }

// Bool returns a field as by [Value.Bool].
func (r *Record) Bool(names ...string) *bool { return Get(r, Value.Bool, names...) }

// Time returns a field as by [Value.Time].
func (r *Record) Time(names ...string) *time.Time { return Get(r, Value.Time, names...) }

// Get returns a field as parse reads it.
func Get[T any](r *Record, parse func(Value) (T, error), names ...string) (result T) {
	field := r.find(names, true)
	if field.Value == "" {
		return result
	}
	parsed, err := parse(field.Value)
	if err != nil {
		r.failAt(field, "%s: %v", field.Key, err)
		return result
	}
	return parsed
}

func (r *Record) find(names []string, take bool) (found Field) {
	for _, name := range names {
		for i := range r.Fields {
			field := &r.Fields[i]
			if startApart(field.Key, name) || !sameKey(field.Key, name) {
				continue
			}
			field.taken = field.taken || take
			switch {
			case field.Value.Blank():
			case found.Value == "":
				found = *field
			case found.Value != field.Value:
				r.failAt(*field, "%s", givenTwice(found.Key, field.Key))
			}
		}
		if found.Value != "" {
			break
		}
	}
	return found
}

func givenTwice(first, second string) string {
	if first == second {
		return fmt.Sprintf("%s is given twice: keep one", Quote(first))
	}
	return fmt.Sprintf("%s and %s name the same field: keep one", Quote(first), Quote(second))
}
