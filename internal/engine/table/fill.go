package table

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"assay/internal/engine/artifact"
)

// CopyFilled copies a table that assay wrote, with text in place of each NULL of a column.
// Any other file, and a table without that column, is copied as it is.
func CopyFilled(out io.Writer, file artifact.File, column, text string) error {
	filled := false
	err := Open(file, func(opened *parquet.File) error {
		leaf, has := opened.Schema().Lookup(column)
		if _, ours := opened.Lookup(versionKey); !ours || !has || !leaf.Node.Optional() {
			return nil
		}
		filled = true
		value := parquet.ByteArrayValue([]byte(text)).Level(0, 1, leaf.ColumnIndex)
		reader, writer := parquet.NewReader(opened), newWriter(out, opened.Schema())
		defer reader.Close()
		_, err := parquet.CopyRows(parquet.RowWriterFunc(func(rows []parquet.Row) (int, error) {
			for _, row := range rows {
				if row[leaf.ColumnIndex].IsNull() {
					row[leaf.ColumnIndex] = value
				}
			}
			return writer.WriteRows(rows)
		}), reader)
		return errors.Join(err, writer.Close())
	})
	if filled {
		return err
	}
	return file.CopyTo(out)
}
