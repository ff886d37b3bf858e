package input

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/sys/fault"
)

// DecodeJSON reads a file that holds one JSON value into v, as [Value.Decode] does.
func DecodeJSON(name string, r io.Reader, v any) error {
	stream := NewStream(name, r)
	if !stream.More() && stream.err == nil {
		return fault.At(name, 0, "the file is empty")
	}
	if err := stream.Decode(v); err != nil {
		return Fatal(err)
	}
	if stream.More() {
		return fault.At(name, stream.text.line, "more text follows the JSON value")
	}
	return stream.err
}

// Decode fills v from the value, which starts on the given line. Keys may be in any case or have spaces round them,
// and unknown keys are ignored. A string takes a number too, and a number or a bool takes text that holds one.
func (v Value) Decode(name string, line int, into any) error {
	if v == "" {
		return nil
	}
	if err := decode(name, line, []byte(v), into); err != nil {
		return badRecord{err}
	}
	return nil
}

var tolerant = json.JoinOptions(lenient, json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	converting("0tf", func(v Value) (*string, error) { return new(v.Text()), nil }),
	converting(`"`, Value.Number),
	converting(`"0`, Value.Bool),
	converting(`"0`, integer[int]),
	converting(`"0`, integer[int64]),
)))

// converting reads values of the given kinds into a T by parse, and leaves other kinds to the usual rules.
func converting[T any](kinds string, parse func(Value) (*T, error)) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *T) error {
		if !strings.ContainsRune(kinds, rune(decoder.PeekKind())) {
			return errors.ErrUnsupported
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		parsed, err := parse(Value(raw))
		if parsed != nil {
			*into = *parsed
		}
		return err
	})
}

func integer[T int | int64](v Value) (*T, error) {
	number, err := v.Count()
	switch {
	case number == nil:
		return nil, err
	case float64(T(*number)) != *number:
		return nil, errors.New(Quote(v.Word()) + " is not a whole number")
	}
	return new(T(*number)), nil
}

// decode may change raw.
func decode(name string, line int, raw []byte, into any) *fault.Input {
	trimKeys(raw)
	err := json.Unmarshal(raw, into, tolerant)
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fault.At(name, line, "%v", err)
	}
	line += bytes.Count(raw[:min(int(wrong.ByteOffset), len(raw))], []byte{'\n'})
	cause := "expected " + shapeName(wrong.GoType) + ", found " + kindName(byte(wrong.JSONKind))
	if wrong.Err != nil {
		cause = wrong.Err.Error()
	}
	if path := strings.TrimPrefix(string(wrong.JSONPointer), "/"); path != "" {
		cause = Quote(path) + ": " + cause
	}
	return fault.At(name, line, "%s", cause)
}

// trimKeys moves the spaces round each key out of its quotes, so that every offset stays as it is.
func trimKeys(raw []byte) {
	if !bytes.Contains(raw, []byte(`" `)) && !bytes.Contains(raw, []byte(` ":`)) {
		return
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient)
	for {
		before := decoder.InputOffset()
		if _, err := decoder.ReadToken(); err != nil {
			return
		}
		if comesNext(decoder, ":") {
			key := bytes.TrimLeft(raw[before:decoder.InputOffset()], ", \t\r\n")
			trimmed := `"` + strings.Trim(string(key[1:len(key)-1]), " ") + `"`
			copy(key, trimmed+strings.Repeat(" ", len(key)-len(trimmed)))
		}
	}
}

// shapeName says what a Go type expects, in a user's words.
func shapeName(t reflect.Type) string {
	if t == nil {
		return "another value"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return shapeName(t.Elem())
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	}
	return "a number"
}
