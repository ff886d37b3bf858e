// Package findings reads findings from the files that tools write, and tells the format by content.
//
// A JSON format is a built-in adapter of package adapter. One that must stream, or is not JSON, is a file of this
// package that implements [knownFormat] and has a line in [formats].
package findings

import (
	"context"
	"errors"
	"io"
	"iter"
	"path"

	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Version changes whenever a file would be read differently. It belongs in the key of a stage that calls Read.
const Version = 4

type reader interface {
	// read hands each record to the report, in the file's order, and stops when the report says so.
	// Its result is an error that ends the whole file.
	read(*report) error
}

// knownFormat is a reader that can tell its own files.
type knownFormat interface {
	reader
	name() string
	recognizes(*sample) bool
}

// formats is tried in order, after the built-in adapters.
var formats = []knownFormat{
	parquetTable{},
	arrowTable{},
	findingsJSON{},
	sarif{},
	nuclei{},
	semgrep{},
	zapJSON{},
	zapXML{},
	burp{},
	markdown{},
	strixIndex{},
	findingsCSV{},
}

// Reader reads the reports of one target. All its fields are optional, but for Open in Pick.
type Reader struct {
	// Adapter reads every report. Without one, the content tells the format.
	Adapter *adapter.Adapter
	// Open opens a file by its name, for a report that is a folder.
	Open func(name string) (io.ReadCloser, error)
	// Warn takes the doubts that change no finding, such as a scan that ended early.
	Warn func(*fault.Input)

	picked map[string]reader // where Pick knows more than the file's content tells
	found  int               // records in the files read so far
}

// Read is [Reader.Read] for a file that stands alone and needs no adapter of the user's.
func Read(name string, r io.Reader, warn func(*fault.Input)) iter.Seq2[Finding, error] {
	return (&Reader{Warn: warn}).Read(context.Background(), name, r)
}

// Read streams the findings of a file, which may be gzipped. An error for which [input.Skippable] holds is one
// broken record, and reading goes on; any other error is the last thing yielded.
func (rd *Reader) Read(ctx context.Context, name string, r io.Reader) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		file := open(name, r)
		format, err := rd.formatOf(file)
		if err != nil {
			yield(Finding{}, err)
			return
		}
		report := &report{file: file, ctx: ctx, openFile: rd.Open, yield: yield, warn: rd.Warn}
		if status, _ := format.(adapted); status.besideFindings || format == (failureNote{}) {
			report.found = rd.found // Pick puts it after the findings
		}
		if err = format.read(report); err == nil {
			err = report.close()
		}
		rd.found += report.found
		if err != nil && !report.stopped {
			yield(Finding{}, input.Place(name, 0, err))
		}
	}
}

func (rd *Reader) formatOf(f *file) (reader, error) {
	if format := rd.picked[f.name]; format != nil {
		if f.text != nil {
			f.head, _ = f.text.Head(input.HeadSize) // an error comes back with the next read
		}
		return format, nil
	}
	if rd.Adapter != nil {
		return adapted{Adapter: rd.Adapter}, nil
	}
	format, err := f.identify()
	if isUnrecognized(err) && isJSONLines(f.name) {
		return findingsJSON{}, nil // it says what is wrong line by line
	}
	return format, err
}

// file is a file being read: as text, or as bytes where it is a binary table.
type file struct {
	name     string
	text     *input.Text // nil for a binary table
	binary   io.Reader
	original io.Reader
	magic    string
	head     []byte // what told the format
}

func open(name string, r io.Reader) *file {
	unpacked := input.Unpack(r)
	magic, _ := unpacked.Peek(8) // an error comes back with the first read
	f := &file{name: name, binary: unpacked, original: r, magic: string(magic)}
	if !(&sample{magic: f.magic}).isBinaryTable() {
		f.text = input.Open(unpacked)
	}
	return f
}

func isJSONLines(name string) bool { return input.HasExtension(name, ".jsonl", ".ndjson") }

type unrecognizedError struct{ *fault.Input }

func (e unrecognizedError) Unwrap() error { return e.Input }

func isUnrecognized(err error) bool {
	_, ok := errors.AsType[unrecognizedError](err)
	return ok
}

// identify looks at more of the file for as long as its first JSON value is unfinished and tells nothing.
func (f *file) identify() (reader, error) {
	var seen *sample
	for size := input.HeadSize; seen == nil || seen.unfinished && size <= input.MaxRecord; size *= 16 {
		var err error
		if seen, err = f.sample(size); err != nil {
			return nil, err
		}
		f.head = seen.head
		if own := (findingsJSON{}); path.Base(f.name) == "findings.jsonl" && own.recognizes(seen) {
			return own, nil // the common case, which then compiles no adapter
		}
		if builtin := adapter.Recognize(adapter.Findings, seen.head); builtin != nil {
			return adapted{Adapter: builtin}, nil
		}
		for _, format := range formats {
			if format.recognizes(seen) {
				return format, nil
			}
		}
		seen.unfinished = seen.unfinished || isMarkdown(f.name) && len(seen.head) > size/2
	}
	if seen.broken != nil {
		return nil, unrecognizedError{seen.broken}
	}
	return nil, unrecognizedError{fault.At(f.name, 0, "%s, which is no report in a known format%s", seen.describe(), advice(seen))}
}

// advice says how a file in an unknown format can be read.
func advice(s *sample) string {
	if suggestion := adapter.Suggest(s.name, s.head); suggestion != "" {
		return ". " + suggestion
	}
	if isMarkdown(s.name) || s.first == '#' {
		return `: Markdown needs finding headings with ids, as in "## Finding 1: ...", or else a model, with assay convert-report`
	}
	return " (assay import --help lists them; assay convert-report reads a written report)"
}

// Names lists the formats that Read knows without an adapter.
func Names() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name()
	}
	return names
}
