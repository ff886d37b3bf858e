// Package findings reads findings from the files that tools write, and tells the format by content.
//
// A format is one file of this package that implements [reader] and has a line in [formats].
package findings

import (
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Version changes whenever a file would be read differently. It belongs in the key of a stage that calls Read.
const Version = 2

type reader interface {
	name() string
	recognizes(*sample) bool
	// read hands each record to the report, in the file's order, and stops when the report says so.
	// Its result is an error that ends the whole file.
	read(*report) error
}

// formats is tried in order.
var formats = []reader{
	parquetTable{},
	arrowTable{},
	findingsJSON{},
	sarif{},
	nuclei{},
	semgrep{},
	zapJSON{},
	zapXML{},
	burp{},
	findingsCSV{},
}

// Read streams the findings of a file, which may be gzipped. An error for which [input.Skippable] holds is one
// broken record, and reading goes on; any other error is the last thing yielded. Doubts that change no finding,
// such as a scan that ended early, go to warn, which may be nil.
func Read(name string, r io.Reader, warn func(*fault.Input)) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		file := open(name, r)
		format, err := file.identify()
		if isUnrecognized(err) && isJSONLines(name) {
			format = findingsJSON{} // it says what is wrong line by line
		} else if err != nil {
			yield(Finding{}, err)
			return
		}
		report := &report{file: file, yield: yield, warn: warn}
		if err = format.read(report); err == nil {
			err = report.close()
		}
		if err != nil && !report.stopped {
			yield(Finding{}, input.Place(name, 0, err))
		}
	}
}

// file is a file being read: as text, or as bytes where it is a binary table.
type file struct {
	name     string
	text     *input.Text // nil for a binary table
	binary   io.Reader
	original io.Reader
	magic    string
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

// extension returns the name's extension in lower case, less any ".gz".
func extension(name string) string { return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) }

func isJSONLines(name string) bool {
	return extension(name) == ".jsonl" || extension(name) == ".ndjson"
}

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
		for _, format := range formats {
			if format.recognizes(seen) {
				return format, nil
			}
		}
	}
	if seen.broken != nil {
		return nil, unrecognizedError{seen.broken}
	}
	return nil, unrecognizedError{fault.At(f.name, 0, "%s, which is no report in a known format (%s)", seen.describe(), strings.Join(Names(), ", "))}
}

// Names lists the formats that Read knows.
func Names() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name()
	}
	return names
}

// report is a file on its way to the caller of Read.
type report struct {
	*file
	yield   func(Finding, error) bool
	warn    func(*fault.Input)
	stopped bool // the caller has left the loop
	found   int
	scanState
}

// add hands over a finding or a broken record, and reports whether to go on.
func (r *report) add(finding Finding, err error) bool {
	if err == nil && finding.Title == "" {
		err = input.Bad(r.name, finding.Line, "the finding has no title")
	}
	if err != nil {
		finding = Finding{}
	}
	r.found++
	r.stopped = r.stopped || !r.yield(finding, err) || err != nil && !input.Skippable(err)
	return !r.stopped
}

// addRecords converts and hands over a stream of records.
func (r *report) addRecords(records iter.Seq2[*input.Record, error], convert func(*input.Record) Finding) {
	for record, err := range records {
		var finding Finding
		if err == nil {
			finding = convert(record)
			err = record.Err()
		}
		if !r.add(finding, err) {
			return
		}
	}
}

func (r *report) doubt(line int, cause string) {
	if r.warn != nil {
		r.warn(fault.At(r.name, line, "%s", cause))
	}
}
