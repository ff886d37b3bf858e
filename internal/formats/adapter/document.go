package adapter

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// MaxDocument is the size of the largest file that an adapter is given whole.
const MaxDocument = 256 << 20

// document is one input of a program. Its value has the types that gojq takes, with numbers as they were written.
type document struct {
	value any
	line  int // 0 if it is the whole file
	size  int
}

type yieldDocument = func(document, error) bool

// documents tells the syntax by how the file starts, and else by its name.
func documents(name string, r io.Reader) iter.Seq2[document, error] {
	return func(yield yieldDocument) {
		text := input.Open(r)
		head, _ := text.Head(input.HeadSize) // an error comes back with the next read
		head = bytes.TrimSpace(head)
		switch {
		case bytes.HasPrefix(head, []byte("<")) || bytes.IndexByte(head, 0) >= 0:
			yield(document{}, fault.At(name, 0, "an adapter reads JSON, JSON Lines, YAML or CSV, and this file is none of them"))
		case isYAML(name):
			readYAML(name, text, yield)
		case isLines(name, head):
			readLines(name, text, yield)
		case input.HasExtension(name, ".json") || len(head) == 0 || head[0] == '{' || !isTable(name) && outlineOf(head) != nil:
			readJSON(name, text, yield)
		case !isTable(name) && startsLikeYAML(head):
			readYAML(name, text, yield)
		default:
			readRows(name, text, head, yield)
		}
	}
}

// Reads reports whether a file's name is that of a syntax which adapters take.
func Reads(name string) bool {
	return isYAML(name) || isTable(name) || input.HasExtension(name, ".json", ".jsonl", ".ndjson", ".sarif")
}

func isYAML(name string) bool  { return input.HasExtension(name, ".yaml", ".yml") }
func isTable(name string) bool { return input.HasExtension(name, ".csv", ".tsv") }

func isLines(name string, head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return !bytes.HasPrefix(first, []byte("[")) && input.HasExtension(name, ".jsonl", ".ndjson") ||
		bytes.HasPrefix(first, []byte("{")) && len(rest) > 0 && json.Valid(first)
}

func readJSON(name string, r io.Reader, yield yieldDocument) {
	text, err := input.ReadAll(name, r, MaxDocument)
	if err != nil {
		yield(document{}, err)
		return
	}
	stream, size := input.NewStream(name, bytes.NewReader(text)), len(text)
	for stream.More() {
		if value := decodeJSON(stream, math.MaxInt); stream.Err() == nil && !yield(document{value: value, size: size}, nil) {
			return
		}
	}
	if stream.Err() != nil {
		yield(document{}, stream.Err())
	}
}

// decodeJSON keeps the first elements of each list. After an error it returns what came before it.
func decodeJSON(stream *input.Stream, elements int) any {
	switch stream.Kind() {
	case '{':
		object := map[string]any{}
		for key := range stream.Members() {
			object[key] = decodeJSON(stream, elements)
		}
		return object
	case '[':
		list := []any{}
		for range stream.Elements() {
			if len(list) < elements {
				list = append(list, decodeJSON(stream, elements))
			}
		}
		return list
	}
	switch value := stream.Value(); value.Kind() {
	case '"':
		return value.Text()
	case '0':
		return json.Number(value)
	case 't', 'f':
		return value == "true"
	}
	return nil
}

func readLines(name string, r io.Reader, yield yieldDocument) {
	for record, err := range input.Records(name, r) {
		var doc document
		if err == nil {
			doc.line, doc.size = record.Line, len(record.JSON())
			decoder := json.NewDecoder(strings.NewReader(string(record.JSON())))
			decoder.UseNumber()
			err = input.Place(name, doc.line, decoder.Decode(&doc.value))
		}
		if !yield(doc, err) {
			return
		}
	}
}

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
				cells[field.Key], doc.size = field.Value.Text(), doc.size+len(field.Value)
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
		if lines++; first == nil {
			first = cells
		} else if lines > mostTitles {
			break
		}
	}
	return first
}
