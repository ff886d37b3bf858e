// Package arrow copies tables into Arrow IPC files.
package arrow

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"

	"assay/internal/engine/stage"
	"assay/internal/engine/table"
)

// Stage writes NAME.arrow for each NAME.parquet.
var Stage = stage.Stage{
	Name:    "arrow",
	Version: 1,
	Summary: "Copy tables into Arrow IPC files",
	Inputs:  []stage.Port{stage.Files("tables")},
	Outputs: []stage.Port{stage.Files("tables")},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	for _, in := range job.Files("tables") {
		if name, ok := strings.CutSuffix(in.Name, table.Ext); ok {
			job.Create(name+".arrow", func(w io.Writer) error {
				return table.Open(in.File, func(file *parquet.File) error { return convert(file, w) })
			})
		}
	}
	return nil
}

func convert(file *parquet.File, w io.Writer) error {
	fields, err := table.ArrowFields(table.ColumnsOf(file.Schema()))
	if err != nil {
		return err
	}
	pairs := map[string]string{}
	for _, pair := range file.Metadata().KeyValueMetadata {
		pairs[pair.Key] = pair.Value
	}
	delete(pairs, table.ArrowSchemaKey)
	metadata := arrow.MetadataFrom(pairs)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, &metadata))
	writer, err := ipc.NewFileWriter(w, ipc.WithSchema(builder.Schema()))
	if err != nil {
		return err
	}
	for _, group := range file.RowGroups() {
		if err := appendRows(builder, group.Rows()); err != nil {
			return err
		}
		if err := writer.Write(builder.NewRecordBatch()); err != nil {
			return err
		}
	}
	return writer.Close()
}

func appendRows(builder *array.RecordBuilder, rows parquet.Rows) error {
	defer rows.Close()
	batch := make([]parquet.Row, 256)
	for {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			for _, value := range row {
				appendValue(builder.Field(value.Column()), value)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func appendValue(column array.Builder, value parquet.Value) {
	if value.IsNull() {
		column.AppendNull()
		return
	}
	switch column := column.(type) {
	case *array.BooleanBuilder:
		column.Append(value.Boolean())
	case *array.Int64Builder:
		column.Append(value.Int64())
	case *array.Float64Builder:
		if value.Kind() == parquet.Float {
			column.Append(float64(value.Float()))
		} else {
			column.Append(value.Double())
		}
	case *array.StringBuilder:
		column.BinaryBuilder.Append(value.ByteArray())
	case *array.TimestampBuilder:
		column.Append(arrow.Timestamp(value.Int64()))
	}
}
