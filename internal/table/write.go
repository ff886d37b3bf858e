// Package table reads and writes Parquet tables. Equal rows give equal bytes.
package table

import (
	"io"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"assay/schema"
)

// Ext ends the name of every table's file.
const Ext = ".parquet"

const (
	versionKey = "assay.schema_version"

	// Pages end only between batches, so the bytes depend on the batch size and it is fixed.
	batchRows    = 256
	rowGroupRows = 64 * batchRows
	pageBytes    = 8 << 10 // a lower bound; the library allocates it for every column
)

// Write writes a table whose rows fill hands to add, so that they need not all be in memory.
func Write[R any](out io.Writer, fill func(add func(R)) error) error {
	writer := parquet.NewGenericWriter[R](out,
		parquet.CreatedBy("assay", "1", "0"),
		parquet.KeyValueMetadata(versionKey, strconv.Itoa(schema.Version)),
		parquet.Compression(&parquet.Snappy),
		parquet.PageBufferSize(pageBytes),
		parquet.WriteBufferSize(0),
		parquet.MaxRowsPerRowGroup(rowGroupRows),
		parquet.DataPageStatistics(false),
	)
	var batch []R
	var writeErr error
	flush := func() {
		if writeErr == nil {
			_, writeErr = writer.Write(batch)
		}
		batch = batch[:0]
	}
	err := fill(func(row R) {
		if batch = append(batch, row); len(batch) == batchRows {
			flush()
		}
	})
	if err != nil {
		return err
	}
	if flush(); writeErr != nil {
		return writeErr
	}
	return writer.Close()
}
