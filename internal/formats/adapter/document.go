package adapter

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"math"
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
	if input.HasExtension(name, ".jsonl", ".ndjson") {
		return !bytes.HasPrefix(first, []byte("["))
	}
	return bytes.HasPrefix(first, []byte("{")) && len(rest) > 0 && json.Valid(first)
}

func readJSON(name string, r io.Reader, yield yieldDocument) {
	text, err := input.ReadAll(name, r, MaxDocument)
	if err != nil {
		yield(document{}, err)
		return
	}
	stream, size := input.NewStream(name, bytes.NewReader(text)), len(text)
	for stream.More() {
		value := decodeJSON(stream, math.MaxInt)
		if stream.Err() == nil && !yield(document{value: value, size: size}, nil) {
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
