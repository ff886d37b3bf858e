package table

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/parquet-go/parquet-go"
)

// writeRows hands the library plain values. Given structs, it looks up every field of every row
// by name, and a cold evaluate costs 5% more.
func writeRows(writer *rowWriter, rows reflect.Value) error {
	const step = 64 // as many as the library takes at once
	fields := fieldsOf(rows.Type().Elem())
	batch := make([]parquet.Row, min(rows.Len(), step))
	values := make([]parquet.Value, len(batch)*len(fields))
	for first := 0; first < rows.Len(); first += step {
		batch = batch[:min(step, rows.Len()-first)]
		for i := range batch {
			batch[i] = values[i*len(fields):][:len(fields)]
			row := rows.Index(first + i)
			for column, f := range fields {
				batch[i][column] = f.encode(row.FieldByIndex(f.index), column)
			}
		}
		if _, err := writer.WriteRows(batch); err != nil {
			return err
		}
	}
	return nil
}

// encode makes a nil pointer NULL, and in an optional column also a zero value that is no pointer.
func (f field) encode(from reflect.Value, column int) parquet.Value {
	switch {
	case !f.Optional():
		return get(from).Level(0, 0, column)
	case from.IsZero():
		return parquet.NullValue().Level(0, 0, column)
	}
	return get(reflect.Indirect(from)).Level(0, 1, column)
}

func get(from reflect.Value) parquet.Value {
	switch from.Kind() {
	case reflect.String:
		text := from.String()
		return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text))) // the writer only copies it
	case reflect.Bool:
		return parquet.BooleanValue(from.Bool())
	case reflect.Int64:
		return parquet.Int64Value(from.Int())
	case reflect.Float64:
		return parquet.DoubleValue(from.Float())
	}
	return parquet.Int64Value(from.Interface().(time.Time).UnixMicro())
}
