// Package table reads and writes Parquet tables. Equal rows give equal bytes.
//
// No generic function here names a type of the Parquet library. If one did, the library's own
// generic types would be compiled anew in every stage, which doubles the time to build assay.
package table

import (
	"cmp"
	"crypto/sha256"
	"io"
	"reflect"
	"strconv"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"assay/internal/engine/artifact"
	"assay/internal/sys/digest"
	"assay/schema"
)

// Ext ends the name of every table's file.
const Ext = ".parquet"

const (
	versionKey = "assay.schema_version"

	// Pages end only between batches, so the bytes depend on the batch size and it is fixed.
	batchRows    = 256
	groupStep    = 32 * batchRows
	rowGroupRows = 8 * groupStep
	groupBytes   = 256 << 10 // a group ends at the first step beyond this; each repeats its dictionaries, so small ones waste space
	pageBytes    = 8 << 10   // a lower bound; the library allocates it for every column
	rowGroupText = 4 << 20   // of wide rows
)

// wide is a row that can hold much text. Its row groups end early, since one is written and read whole.
type wide interface{ TextSize() int }

// Write writes a table whose rows fill hands to add, so that they need not all be in memory.
// It tells memo the rows of a small table.
func Write[R any](out io.Writer, memo *artifact.Memo, fill func(add func(R)) error) error {
	var rows []R // all of them while the table is small, else the batch being filled
	var written, total, text int
	large := false
	sum, size, err := encode(out, reflect.TypeFor[R](), func(write writeBatch) error {
		flush := func() {
			size := write(reflect.ValueOf(rows[written:]), text >= rowGroupText)
			if text >= rowGroupText {
				text, large = 0, true
			}
			if written = len(rows); large || !artifact.IsSmall(total, size) {
				rows, written = rows[:0], 0
			}
		}
		defer flush()
		return fill(func(row R) {
			rows = append(rows, row)
			if w, ok := any(&rows[len(rows)-1]).(wide); ok {
				text += w.TextSize()
			}
			if total++; total%batchRows == 0 || text >= rowGroupText {
				flush()
			}
		})
	})
	if err == nil && len(rows) == total {
		artifact.Remember(memo, sum, size, rows)
	}
	return err
}

// writeBatch takes a slice of rows, and returns the table's size so far.
type writeBatch func(rows reflect.Value, endGroup bool) (size int64)

func encode(out io.Writer, row reflect.Type, fill func(writeBatch) error) (_ digest.Digest, size int64, err error) {
	sum, pool := sha256.New(), writersOf(schemaOf(row))
	writer := pool.Get().(*rowWriter)
	writer.Reset(io.MultiWriter(out, sum))
	total, groupStart := 0, int64(0)
	fillErr := fill(func(rows reflect.Value, endGroup bool) int64 {
		if total += rows.Len(); err == nil {
			err = writeRows(writer, rows)
		}
		if err == nil && (endGroup || total%groupStep == 0 && writer.Size()-groupStart > groupBytes) {
			err = writer.Flush()
			groupStart = writer.Size()
		}
		return writer.Size()
	})
	if err = cmp.Or(fillErr, err); err == nil {
		err = writer.Close()
	}
	if size = writer.Size(); err == nil && artifact.IsSmall(total, size) {
		writer.Reset(io.Discard)
		pool.Put(writer)
	}
	return digest.Digest(sum.Sum(nil)), size, err
}

// writers holds a pool per row type: making a writer costs more than writing a small table.
// Without it a cold evaluate costs up to 7% more.
var writers sync.Map

func writersOf(columns *parquet.Schema) *sync.Pool {
	pool, ok := writers.Load(columns)
	if !ok {
		pool, _ = writers.LoadOrStore(columns, &sync.Pool{New: func() any { return newWriter(io.Discard, columns) }})
	}
	return pool.(*sync.Pool)
}

type rowWriter = parquet.GenericWriter[any]

func newWriter(out io.Writer, columns *parquet.Schema) *rowWriter {
	return parquet.NewGenericWriter[any](out, append(jsonAsText(columns), columns,
		parquet.CreatedBy("assay", "1", "0"),
		parquet.KeyValueMetadata(versionKey, strconv.Itoa(schema.Version)),
		parquet.Compression(quickSnappy{&parquet.Snappy}),
		parquet.PageBufferSize(pageBytes),
		parquet.WriteBufferSize(pageBytes),
		parquet.MaxRowsPerRowGroup(rowGroupRows),
		parquet.DataPageStatistics(false),
	)...)
}

// quickSnappy writes the same format at twice the speed of the library's codec, a little less tightly.
// Without it a cold evaluate costs up to 5% more.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}
