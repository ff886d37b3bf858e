package table

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go"
)

// decodeGroup returns the rows of a row group. It goes column by column, and touches only those
// that the row type has: the library's row reader sets up every column of the file, and compare costs 35% more with it.
func decodeGroup(group parquet.RowGroup, row reflect.Type) (reflect.Value, error) {
	if group.NumRows() < 0 || group.NumRows() > maxGroupRows {
		return reflect.Value{}, fmt.Errorf("a row group claims %d rows", group.NumRows())
	}
	rows := reflect.MakeSlice(reflect.SliceOf(row), int(group.NumRows()), int(group.NumRows()))
	chunks := group.ColumnChunks()
	buffer := make([]parquet.Value, min(rows.Len(), batchRows))
	for _, field := range fieldsOf(row) {
		column, ok := group.Schema().Lookup(field.Name())
		if !ok || rows.Len() == 0 {
			continue
		}
		if err := field.decode(rows, chunks[column.ColumnIndex], column.Node.Type(), buffer); err != nil {
			return reflect.Value{}, fmt.Errorf("column %q: %w", field.Name(), err)
		}
	}
	return rows, nil
}

// maxGroupRows is far above what any writer puts in one group.
const maxGroupRows = 1 << 24

// field is a column and the field of the row type that holds it.
type field struct {
	parquet.Field
	index []int
}

var fieldsByType sync.Map

func fieldsOf(row reflect.Type) []field {
	if fields, ok := fieldsByType.Load(row); ok {
		return fields.([]field)
	}
	indexes := map[string][]int{}
	for _, f := range reflect.VisibleFields(row) {
		name, _, _ := strings.Cut(f.Tag.Get("parquet"), ",")
		indexes[name] = f.Index
	}
	var fields []field
	for _, column := range schemaOf(row).Fields() {
		fields = append(fields, field{column, indexes[column.Name()]})
	}
	fieldsByType.Store(row, fields)
	return fields
}

func (f field) decode(rows reflect.Value, chunk parquet.ColumnChunk, stored parquet.Type, buffer []parquet.Value) error {
	pages := chunk.Pages()
	defer pages.Close()
	// Another program's table may have narrower numbers, or times in another unit.
	convert := !parquet.EqualTypes(stored, f.Type()) && (stored.Kind() != parquet.ByteArray || !isText(f))
	row, last := 0, ""
	for row < rows.Len() {
		page, err := pages.ReadPage()
		if err != nil {
			return err
		}
		for values := page.Values(); err == nil; {
			var n int
			n, err = values.ReadValues(buffer)
			if row+n > rows.Len() {
				return errors.New("has more values than the table has rows")
			}
			for _, value := range buffer[:n] {
				if row++; value.IsNull() {
					continue
				}
				if convert {
					var wrong error
					if value, wrong = f.Type().ConvertValue(value, stored); wrong != nil {
						return wrong
					}
				}
				set(rows.Index(row-1).FieldByIndex(f.index), value, &last)
			}
		}
		if parquet.Release(page); !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// set stores a value. A text that repeats the last one shares its memory.
func set(to reflect.Value, value parquet.Value, last *string) {
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	switch to.Kind() {
	case reflect.String:
		if text := value.ByteArray(); string(text) != *last {
			*last = string(text)
		}
		to.SetString(*last)
	case reflect.Bool:
		to.SetBool(value.Boolean())
	case reflect.Int64:
		to.SetInt(value.Int64())
	case reflect.Float64:
		to.SetFloat(value.Double())
	default:
		*to.Addr().Interface().(*time.Time) = time.UnixMicro(value.Int64()).UTC()
	}
}
