package stage

import (
	"errors"
	"io"
	"iter"
	"slices"

	"assay/internal/engine/table"
	"assay/schema"
)

// Read returns an input table's rows. Where it comes as a list, they follow one another.
// The rows are the caller's, but what their pointers point to is shared and must not be changed.
func Read[R any](j *Job, t schema.Table[R]) []R {
	var lists [][]R
	for _, part := range ReadParts(j, t) {
		lists = append(lists, part.Rows)
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return slices.Concat(lists...)
}

// Scan is Read, a row at a time.
func Scan[R any](j *Job, t schema.Table[R], visit func(R) error) {
	for _, input := range j.Files(t.Name) {
		if j.Err() == nil {
			j.fail(table.Scan(input.File, visit))
		}
	}
}

// Part is one table of a list, with the labels of its partition. By hand they are empty.
type Part[R any] struct {
	Experiment, Run string
	Rows            []R
}

// ReadParts is Read that keeps the tables of a list apart.
func ReadParts[R any](j *Job, t schema.Table[R]) []Part[R] {
	var parts []Part[R]
	for _, input := range j.Files(t.Name) {
		rows, err := table.Read[R](input.File)
		j.fail(err)
		parts = append(parts, Part[R]{input.Experiment, input.Run, rows})
	}
	return parts
}

// Write writes an output table.
func Write[R any](j *Job, t schema.Table[R], rows []R) {
	Stream(j, t, func(add func(R)) error {
		for _, row := range rows {
			add(row)
		}
		return nil
	})
}

// Stream writes an output table whose rows fill hands to add.
func Stream[R any](j *Job, t schema.Table[R], fill func(add func(R)) error) {
	j.Create(t.Name+table.Ext, func(w io.Writer) error { return table.Write(w, j.sink.Memo, fill) })
}

// Labelled is a pointer to a row that embeds schema.Origin.
type Labelled[R any] interface {
	*R
	SetExperiment(string)
}

// ReadLabelled is Read with each row's experiment set to its partition's label, which is distinct
// even where the names that the tables were published under are not. By hand, rows keep their names.
func ReadLabelled[R any, P Labelled[R]](j *Job, t schema.Table[R]) []R {
	var rows []R
	ScanLabelled[R, P](j, t, func(row R) error {
		rows = append(rows, row)
		return nil
	})
	return rows
}

// ScanLabelled is ReadLabelled, a row at a time.
func ScanLabelled[R any, P Labelled[R]](j *Job, t schema.Table[R], visit func(R) error) {
	for _, input := range j.Files(t.Name) {
		j.fail(table.Scan(input.File, func(row R) error {
			if input.Experiment != "" {
				P(&row).SetExperiment(input.Experiment)
			}
			return visit(row)
		}))
	}
}

// Rows is Scan as an iterator.
func Rows[R any](j *Job, t schema.Table[R]) iter.Seq[R] {
	return func(yield func(R) bool) {
		stopped := errors.New("stopped")
		for _, input := range j.Files(t.Name) {
			err := table.Scan(input.File, func(row R) error {
				if !yield(row) {
					return stopped
				}
				return nil
			})
			if err != nil {
				if !errors.Is(err, stopped) {
					j.fail(err)
				}
				return
			}
		}
	}
}
