package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/input"
)

// Finding is one thing that a tool reported, in whatever format.
type Finding struct {
	Title       string
	Description string
	Steps       string
	Severity    string   // in lower case; a scanner's own scale is mapped to info, low, medium, high and critical
	CWEs        []string // as "CWE-89"
	Timestamp   *time.Time
	UUID        string // the finding's own, if it has one
	Locations   []Location
	Extra       string // every other field, those that name the locations too, as a canonical JSON object; "" for none
	Line        int    // where its record starts; in a binary table, its row
}

// Location is a place that a finding names.
type Location struct {
	File string
	Line int64
	URL  string
	Root string // the folder that File is relative to on the machine that scanned, if the report says
}

// Field is a further member of a finding's line.
type Field struct{ Key, Text string }

// AppendLine appends the finding as a line of findings.jsonl, which Read turns back into the same finding.
// The further fields come last, and replace those of the same name.
func (f Finding) AppendLine(line []byte, further ...Field) []byte {
	extra := input.Value(f.Extra).Fields()
	if len(f.Locations) > 0 && len(LocationsOf(&input.Record{Fields: extra})) == 0 {
		extra = append(locationFields(f.Locations), extra...)
	}
	fields := append(make([]input.Field, 0, 16), []input.Field{
		{Key: "title", Value: input.String(f.Title)},
		{Key: "description", Value: input.String(f.Description)},
		text("severity", f.Severity),
		{Key: "cwe", Value: oneOrList(f.CWEs)},
		text("steps", f.Steps),
		{Key: "timestamp", Value: timeValue(f.Timestamp)},
		text("uuid", f.UUID),
	}...)
	fields = append(fields, extra...)
	for _, field := range further {
		fields = slices.DeleteFunc(fields, func(old input.Field) bool { return input.SameKey(old.Key, field.Key) })
		fields = append(fields, input.Field{Key: field.Key, Value: input.String(field.Text)})
	}
	separator := byte('{')
	for _, field := range fields {
		if field.Value != "" {
			line = appendInert(append(line, separator), input.String(field.Key))
			line, separator = appendInert(append(line, ':'), field.Value), ','
		}
	}
	return append(line, '}', '\n')
}

// appendInert also escapes the characters that JSON allows and that terminals obey or readers take for a line end.
func appendInert(line []byte, value input.Value) []byte {
	isActive := func(c rune) bool {
		return 0x7f <= c && c <= 0x9f || 0x2028 <= c && c <= 0x202e || 0x2066 <= c && c <= 0x2069
	}
	// The first bytes of those characters. Most values have none, and this search is quick.
	if text := string(value); !slices.ContainsFunc([]byte{0x7f, 0xc2, 0xe2}, func(c byte) bool { return strings.IndexByte(text, c) >= 0 }) {
		return append(line, value...)
	}
	start := 0
	for i, c := range value {
		if isActive(c) {
			line = fmt.Appendf(append(line, value[start:i]...), `\u%04x`, c)
			start = i + len(string(c))
		}
	}
	return append(line, value[start:]...)
}

// finish completes a finding that a scanner's reader has made: it tidies the locations and builds Extra.
func (f Finding) finish(extra ...input.Field) Finding {
	f.Title, f.Description, f.Steps = strings.Join(strings.Fields(f.Title), " "), strings.TrimSpace(f.Description), strings.TrimSpace(f.Steps)
	f.Locations = distinct(f.Locations)
	f.Extra = string(object(append(extra, locationFields(f.Locations)...)...))
	return f
}

// text is a field that is absent when blank.
func text(key, value string) input.Field {
	if value = strings.TrimSpace(value); value == "" {
		return input.Field{Key: key}
	}
	return input.Field{Key: key, Value: input.String(value)}
}

// kept is a field with a value of the report's own, absent when that is blank or empty.
func kept(key string, value input.Value) input.Field {
	return input.Field{Key: key, Value: unlessEmpty(value)}
}

func unlessEmpty(value input.Value) input.Value {
	if value.Blank() || value == "[]" || value == "{}" {
		return ""
	}
	return value
}

func number(key string, value *float64) input.Field {
	if value == nil {
		return input.Field{Key: key}
	}
	return input.Field{Key: key, Value: input.Value(strconv.FormatFloat(*value, 'f', -1, 64))}
}

func metadata(fields ...input.Field) input.Field {
	return input.Field{Key: "metadata", Value: object(fields...)}
}

// object is absent when all its fields are.
func object(fields ...input.Field) input.Value { return unlessEmpty(input.Object(fields...)) }

func oneOrList(texts []string) input.Value {
	values := make([]input.Value, len(texts))
	for i, text := range texts {
		values[i] = input.String(text)
	}
	switch len(values) {
	case 0:
		return ""
	case 1:
		return values[0]
	}
	return input.List(values...)
}

func timeValue(moment *time.Time) input.Value {
	if moment == nil {
		return ""
	}
	return input.String(moment.UTC().Format(time.RFC3339Nano))
}

// distinct drops zero values and repeats, and keeps the order.
func distinct[T comparable](values []T) []T {
	var zero T
	if len(values) == 1 && values[0] != zero {
		return values
	}
	seen := map[T]bool{zero: true}
	values = slices.DeleteFunc(values, func(value T) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
	if len(values) == 0 {
		return nil
	}
	return values
}

// paragraphs joins the texts that are not blank, each once.
func paragraphs(texts ...string) string {
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	return strings.Join(distinct(texts), "\n\n")
}
