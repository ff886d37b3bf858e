package findings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// randomAccess returns the bytes of a table whose index is at its end. Only a pipe or a gzip file is held in memory.
func (f *file) randomAccess() (*io.SectionReader, error) {
	if seekable, ok := f.original.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		magic := make([]byte, len(f.magic))
		if _, err := seekable.ReadAt(magic, 0); err == nil && string(magic) == f.magic {
			size, err := seekable.Seek(0, io.SeekEnd)
			return io.NewSectionReader(seekable, 0, size), err
		}
	}
	whole, err := io.ReadAll(io.LimitReader(f.binary, input.MaxBlock+1))
	if len(whole) > input.MaxBlock {
		err = fmt.Errorf("a gzipped or piped table is larger than the limit of %d MiB: give the plain file", input.MaxBlock>>20)
	}
	return io.NewSectionReader(bytes.NewReader(whole), 0, int64(len(whole))), err
}

// table is a binary table being read. Its libraries panic on some damaged files.
type table struct {
	*report
	kind     string
	row      int
	inCaller bool
}

// guard runs read, and turns its errors and its libraries' panics into errors that name the file.
func (t *table) guard(read func() error) (err error) {
	defer func() {
		if t.inCaller {
			return // a panic in the caller's loop is the caller's
		}
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
		if _, placed := errors.AsType[*fault.Input](err); err != nil && !placed {
			err = fault.At(t.name, 0, "the %s file is damaged, cut off or past a limit: %s", t.kind, input.Quote(err.Error()))
		}
	}()
	return read()
}

func (t *table) checkColumns(columns []string) error {
	if !namesFindings(columns) {
		return fault.At(t.name, 0, "the %s table has no title column (its columns are %s)", t.kind, input.Quote(strings.Join(columns, ", ")))
	}
	return nil
}

// addRow reports whether to go on.
func (t *table) addRow(names []string, cell func(column int) input.Value) bool {
	t.row++
	record := &input.Record{File: t.name, Line: t.row, Fields: make([]input.Field, len(names))}
	size := 0
	for i, name := range names {
		record.Fields[i] = input.Field{Key: name, Value: cell(i)}
		size += len(record.Fields[i].Value)
	}
	if size > input.MaxRecord {
		record.Fields = nil
		record.Fail("the row is larger than the limit of %d MiB", input.MaxRecord>>20)
	}
	finding := fromRow(record)
	t.inCaller = true
	goOn := t.add(finding, record.Err())
	t.inCaller = false
	return goOn
}

// float is null for NaN, which pandas writes for a missing number.
func float(value float64, bits int) input.Value {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return "null"
	}
	return input.Value(strconv.FormatFloat(value, 'f', -1, bits))
}
