package input

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/width"
)

// Value is valid JSON as a user wrote it, or "" for an absent value. A CSV cell is a JSON string.
// As a field of a struct that is decoded from JSON, it accepts a value of any kind.
type Value string

// String returns text as a Value.
func String(text string) Value {
	if needsNoEscape(text) {
		return Value(`"` + text + `"`)
	}
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text) // invalid UTF-8 is replaced
	return Value(quoted)
}

// ParseValue returns the JSON that a text holds, or the text as a string if it is no JSON.
func ParseValue(text string) Value {
	raw := jsontext.Value(strings.TrimSpace(text))
	if !utf8.Valid(raw) || !raw.IsValid(lenient) || checkShape(raw) != nil {
		return String(text)
	}
	return Value(raw)
}

// UnmarshalJSON keeps the JSON as it is.
func (v *Value) UnmarshalJSON(raw []byte) error {
	*v = Value(raw)
	return nil
}

// MarshalJSON gives the JSON back.
func (v Value) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return []byte(v), nil
}

// Kind returns one of { [ " 0 t f n. An absent value is null.
func (v Value) Kind() byte {
	switch {
	case v == "":
		return 'n'
	case v[0] == '-' || isDigit(v[0]):
		return '0'
	}
	return v[0]
}

// Blank reports whether the value is absent, null, or a string of spaces only.
func (v Value) Blank() bool {
	return v.Kind() == 'n' || v[0] == '"' && strings.TrimSpace(string(v[1:len(v)-1])) == ""
}

// Text returns a string as it is, a list as one line per element, null as "", and anything else as compact JSON.
func (v Value) Text() string {
	switch v.Kind() {
	case 'n':
		return ""
	case '"':
		if !strings.Contains(string(v), `\`) {
			return string(v[1 : len(v)-1])
		}
		text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), v) // half a surrogate pair is replaced
		return string(text)
	case '[':
		return strings.Join(v.Texts(), "\n")
	case '{':
		return string(v.Canonical())
	}
	return string(v)
}

// Word returns an id or a keyword: the text without spaces round it, and 7.0 as "7".
func (v Value) Word() string {
	if v.Kind() == '0' {
		return strings.TrimSuffix(string(v), ".0")
	}
	return strings.TrimSpace(v.Text())
}

// Keyword returns a word of a fixed set as it is compared: in lower case, narrow, and without a full stop.
func (v Value) Keyword() string { return keyword(v.Word()) }

func keyword(word string) string {
	return strings.TrimSuffix(strings.ToLower(width.Fold.String(strings.TrimSpace(word))), ".")
}

// List returns the elements of a list. Any other value is a list of one, or of none if it is blank.
func (v Value) List() []Value {
	if v.Blank() {
		return nil
	}
	if v.Kind() != '[' {
		return []Value{v}
	}
	return v.children()
}

// Texts returns the text of each element of List that is not blank.
func (v Value) Texts() []string {
	var texts []string
	for _, element := range v.List() {
		if !element.Blank() {
			texts = append(texts, element.Text())
		}
	}
	return texts
}

// Fields returns the members of an object, and nil for any other value.
func (v Value) Fields() []Field {
	if v.Kind() != '{' {
		return nil
	}
	children := v.children()
	fields := make([]Field, len(children)/2)
	for i := range fields {
		fields[i] = Field{Key: strings.TrimSpace(children[2*i].Text()), Value: children[2*i+1]}
	}
	return fields
}

// Record returns an object's members as a record. Of any other value it is empty.
func (v Value) Record() *Record { return &Record{Fields: v.Fields()} }

// Get follows a path of keys through nested objects. Where the path breaks off, the result is absent.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		v = v.Record().Peek(key)
	}
	return v
}

// children cuts a list into its elements, or an object into keys and values by turns.
func (v Value) children() (children []Value) {
	decoder := jsontext.NewDecoder(bytes.NewBufferString(string(v)), lenient)
	_, _ = decoder.ReadToken() // the opening bracket
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		child, err := decoder.ReadValue()
		if err != nil {
			break
		}
		end := int(decoder.InputOffset())
		children = append(children, v[end-len(child):end])
	}
	return children
}

// Canonical returns the value as compact JSON with sorted keys and the fewest escapes.
// Numbers keep their digits, and of a repeated key the last value stays.
func (v Value) Canonical() Value {
	switch kind := v.Kind(); {
	case kind == 'n':
		return "null"
	case kind != '{' && kind != '[' && !strings.Contains(string(v), `\`):
		return v
	}
	formatted, err := jsontext.AppendFormat(nil, v, jsontext.AllowInvalidUTF8(true), jsontext.ReorderRawObjects(true))
	switch {
	case err == nil:
		return Value(formatted)
	case v.Kind() == '{':
		return Object(v.Fields()...)
	}
	return List(v.List()...)
}

// List returns a canonical list of the values.
func List(values ...Value) Value {
	elements := make([]string, len(values))
	for i, value := range values {
		elements[i] = string(value.Canonical())
	}
	return Value("[" + strings.Join(elements, ",") + "]")
}

// Object returns a canonical object of the fields that are not absent.
func Object(fields ...Field) Value {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field Field) bool { return field.Value == "" })
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
	object := []byte{'{'}
	for i, field := range fields {
		if i+1 < len(fields) && fields[i+1].Key == field.Key {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object, _ = jsontext.AppendQuote(object, field.Key)
		object = append(append(object, ':'), field.Value.Canonical()...)
	}
	return Value(append(object, '}'))
}

// Bool reads true and false, yes and no, or 1 and 0, in any case. pandas writes 1.0 in a column with blanks.
func (v Value) Bool() (*bool, error) {
	switch word := v.Keyword(); {
	case slices.Contains([]string{"true", "yes", "y", "t", "1", "1.0"}, word):
		return new(true), nil
	case slices.Contains([]string{"false", "no", "n", "f", "0", "0.0"}, word):
		return new(false), nil
	case isUnknown(word):
		return nil, nil
	}
	return nil, fmt.Errorf("%s is neither true nor false", Quote(v.Word()))
}

// isUnknown reports whether a word is one that people and programs write for a missing value.
func isUnknown(word string) bool {
	switch strings.ToLower(word) {
	case "", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "<na>", "nan", "nat", "null", "nil", "none", "unknown", "tbd":
		return true
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// needsNoEscape reports whether a text is printable ASCII with no quote or backslash, as most is.
func needsNoEscape(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
