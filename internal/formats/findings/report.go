package findings

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"assay/internal/formats/adapter"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// report is a file on its way to the caller of Read.
type report struct {
	*file
	ctx      context.Context
	openFile func(name string) (io.ReadCloser, error) // may be nil
	yield    func(Finding, error) bool
	warn     func(*fault.Input)
	stopped  bool // the caller has left the loop
	found    int
	scanState
}

// add hands over a finding or a broken record, and reports whether to go on.
func (r *report) add(finding Finding, err error) bool {
	if err == nil && finding.Title == "" {
		err = input.Bad(r.name, finding.Line, "the finding has no title")
	}
	if err != nil {
		finding, err = Finding{}, r.explain(err)
	}
	r.found++
	r.stopped = r.stopped || !r.yield(finding, err) || err != nil && !input.Skippable(err)
	return !r.stopped
}

// explain points to adapters where a file's very first record has no title: its fields go by other names.
func (r *report) explain(err error) error {
	bad, ok := errors.AsType[*fault.Input](err)
	if !ok || r.found > 0 || !strings.HasPrefix(bad.Cause, "the finding has no title (") {
		return err
	}
	return input.Bad(bad.File, bad.Line, "%s. %s", bad.Cause, cmp.Or(adapter.Suggest(r.name, r.head), "An adapter can rename them: see assay adapters --help"))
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
