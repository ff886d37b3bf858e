package findings

import (
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"assay/internal/input"
)

// arrowTable is an Arrow IPC file (Feather 2) or stream with columns named as a finding's fields.
type arrowTable struct{}

const arrowFileMagic, arrowStreamMagic = "ARROW1", "\xff\xff\xff\xff"

func (arrowTable) name() string { return "Arrow" }

func (arrowTable) recognizes(s *sample) bool {
	return strings.HasPrefix(s.magic, arrowFileMagic) || strings.HasPrefix(s.magic, arrowStreamMagic)
}

type arrowReader interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

func (a arrowTable) read(r *report) error {
	t := &table{report: r, kind: a.name()}
	return t.guard(func() error {
		batches, err := openArrow(r.file)
		if err != nil {
			return err
		}
		var names []string
		for _, field := range batches.Schema().Fields() {
			names = append(names, strings.TrimSpace(field.Name))
		}
		for err = t.checkColumns(names); err == nil && !t.stopped; {
			var batch arrow.RecordBatch
			if batch, err = batches.Read(); err == nil {
				addBatch(t, names, batch)
			} else if err == io.EOF { //nolint:errorlint // a wrapped EOF is a file that is cut off
				return nil
			}
		}
		return err
	})
}

func openArrow(f *file) (arrowReader, error) {
	limits := []ipc.Option{
		ipc.WithAllocator(boundedAllocator{memory.NewGoAllocator()}),
		ipc.WithMetadataSizeLimit(input.MaxRecord),
		ipc.WithBodySizeLimit(input.MaxBlock),
	}
	content, err := f.randomAccess()
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(f.magic, arrowStreamMagic) {
		if err := checkArrowStream(content); err != nil {
			return nil, err
		}
		return ipc.NewReader(content, limits...)
	}
	if err := checkArrowFile(content); err != nil {
		return nil, err
	}
	return ipc.NewFileReader(content, limits...)
}

// boundedAllocator refuses what a compressed buffer claims to unpack to, the only way that an allocator can.
type boundedAllocator struct{ memory.Allocator }

func (b boundedAllocator) Allocate(size int) []byte { return b.Allocator.Allocate(bounded(size)) }

func (b boundedAllocator) Reallocate(size int, old []byte) []byte {
	return b.Allocator.Reallocate(bounded(size), old)
}

func bounded(size int) int {
	if size > input.MaxBlock {
		panic(fmt.Sprintf("a buffer is larger than %d MiB", input.MaxBlock>>20))
	}
	return size
}

func addBatch(t *table, names []string, batch arrow.RecordBatch) {
	for row := range int(batch.NumRows()) {
		cell := func(column int) input.Value {
			value := arrowValue(batch.Column(column), row)
			if kind, _ := batch.Schema().Field(column).Metadata.GetValue(ipc.ExtensionTypeKeyName); kind == "arrow.json" && value.Kind() == '"' {
				return input.ParseValue(value.Text())
			}
			return value
		}
		if !t.addRow(names, cell) {
			return
		}
	}
}

func arrowValue(column arrow.Array, row int) input.Value {
	if column.DataType().ID() == arrow.NULL || column.IsNull(row) {
		return "null"
	}
	switch column := column.(type) {
	case *array.Dictionary:
		return arrowValue(column.Dictionary(), column.GetValueIndex(row))
	case *array.Timestamp:
		return timeValue(new(column.Value(row).ToTime(column.DataType().(*arrow.TimestampType).Unit)))
	case *array.Float32:
		return float(float64(column.Value(row)), 32)
	case *array.Float64:
		return float(column.Value(row), 64)
	case interface{ Value(int) string }:
		return input.String(column.Value(row))
	case interface{ Value(int) []byte }:
		return input.String(string(column.Value(row)))
	case *array.Struct:
		fields := make([]input.Field, column.NumField())
		for i, field := range column.DataType().(*arrow.StructType).Fields() {
			fields[i] = input.Field{Key: field.Name, Value: arrowValue(column.Field(i), row)}
		}
		return input.Object(fields...)
	case array.ListLike:
		return arrowList(column, row)
	}
	return input.ParseValue(column.ValueStr(row)) // numbers and booleans as such, dates as text
}

func arrowList(column array.ListLike, row int) input.Value {
	start, end := column.ValueOffsets(row)
	if end-start > input.MaxValues {
		panic("a list is longer than the limit on a record")
	}
	var elements []input.Value
	for i := start; i < end; i++ {
		elements = append(elements, arrowValue(column.ListValues(), int(i)))
	}
	if column.DataType().ID() == arrow.MAP {
		return mapValue(input.List(elements...))
	}
	return input.List(elements...)
}
