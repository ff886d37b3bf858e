// Package schema holds the row type of every table. It is the only vocabulary that stages share.
//
// Columns are flat and typed. A missing value is NULL: an optional string is NULL when empty,
// and a number that can be unknown is a pointer. Columns may be added; none is renamed or removed.
package schema

// Version is written into every table's metadata. Readers refuse a later one.
const Version = 1

// Table names a table whose rows are of type R. Its file is Name + ".parquet".
type Table[R any] struct{ Name string }

// Origin is the experiment that a row belongs to. It is NULL until a table is published,
// so that equal work in two experiments has equal bytes and is done once.
type Origin struct {
	Experiment string `parquet:"experiment,optional"`
}

// SetExperiment labels the row.
func (o *Origin) SetExperiment(name string) { o.Experiment = name }

// Problems holds warnings and skipped records, so that a cached run can print them too.
var Problems = Table[Problem]{"problems"}

// Problem is something in a user's file that did not stop the work.
type Problem struct {
	Origin
	File  string `parquet:"file,optional"`
	Line  int64  `parquet:"line,optional"` // from 1; NULL when the whole file is meant
	Cause string `parquet:"cause"`
}
