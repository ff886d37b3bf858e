// Package table reads and writes Parquet tables. Equal rows give equal bytes.
package table

import (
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
	rowGroupRows = 32 * batchRows
	pageBytes    = 8 << 10 // a lower bound; the library allocates it for every column
)

// Write writes a table whose rows fill hands to add, so that they need not all be in memory.
// It tells memo the rows of a small table.
func Write[R any](out io.Writer, memo *artifact.Memo, fill func(add func(R)) error) (err error) {
	sum := sha256.New()
	pool := writersOf[R]()
	writer := pool.Get().(*parquet.GenericWriter[R])
	writer.Reset(io.MultiWriter(out, sum))

	var rows []R // all of them while the table is small, else the batch being filled
	var written, total int
	flush := func() {
		if err == nil {
			_, err = writer.Write(rows[written:])
		}
		if written = len(rows); !artifact.IsSmall(total, writer.Size()) {
			rows, written = rows[:0], 0
		}
	}
	fillErr := fill(func(row R) {
		rows = append(rows, row)
		if total++; total%batchRows == 0 {
			flush()
		}
	})
	if fillErr != nil {
		return fillErr
	}
	if flush(); err == nil {
		err = writer.Close()
	}
	if err == nil && len(rows) == total {
		artifact.Remember(memo, digest.Digest(sum.Sum(nil)), writer.Size(), rows)
		writer.Reset(io.Discard)
		pool.Put(writer)
	}
	return err
}

// writers holds a pool per row type: making a writer costs more than writing a small table.
var writers sync.Map

func writersOf[R any]() *sync.Pool {
	pool, ok := writers.Load(reflect.TypeFor[R]())
	if !ok {
		pool, _ = writers.LoadOrStore(reflect.TypeFor[R](), &sync.Pool{New: func() any { return newWriter[R](io.Discard) }})
	}
	return pool.(*sync.Pool)
}

func newWriter[R any](out io.Writer) *parquet.GenericWriter[R] {
	return parquet.NewGenericWriter[R](out,
		parquet.CreatedBy("assay", "1", "0"),
		parquet.KeyValueMetadata(versionKey, strconv.Itoa(schema.Version)),
		parquet.Compression(quickSnappy{&parquet.Snappy}),
		parquet.PageBufferSize(pageBytes),
		parquet.WriteBufferSize(pageBytes),
		parquet.MaxRowsPerRowGroup(rowGroupRows),
		parquet.DataPageStatistics(false),
	)
}

// quickSnappy writes the same format at twice the speed of the library's codec, a little less tightly.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}
