package table

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"assay/internal/engine/artifact"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Read returns a table's rows. R may have fewer columns than the file, which then are not decoded.
func Read[R any](file artifact.File) ([]R, error) {
	if rows, ok := artifact.Recall[R](file.Memo, file.Digest); ok {
		return slices.Clone(rows), nil
	}
	var rows []R
	err := decode(file, func(batch []R, total int64) error {
		if int64(len(batch)) == total {
			rows = batch
			return nil
		}
		if rows == nil {
			rows = make([]R, 0, min(total, file.Size)) // a damaged file may claim any number
		}
		rows = append(rows, batch...)
		return nil
	})
	if err == nil && artifact.IsSmall(len(rows), file.Size) {
		artifact.Remember(file.Memo, file.Digest, file.Size, slices.Clone(rows))
	}
	return rows, err
}

// Scan calls visit for each row, which it may keep.
func Scan[R any](file artifact.File, visit func(R) error) error {
	each := func(rows []R) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	}
	if rows, ok := artifact.Recall[R](file.Memo, file.Digest); ok {
		return each(rows)
	}
	return decode(file, func(batch []R, total int64) error {
		if int64(len(batch)) == total && artifact.IsSmall(len(batch), file.Size) {
			artifact.Remember(file.Memo, file.Digest, file.Size, batch)
		}
		return each(batch)
	})
}

// decode hands on a file's rows a row group at a time, each with the number of rows in all.
func decode[R any](file artifact.File, visit func(batch []R, total int64) error) error {
	return decodeGroups(file, reflect.TypeFor[R](), func(batch reflect.Value, total int64) error { return visit(batch.Interface().([]R), total) })
}

//go:noinline
func decodeGroups(file artifact.File, row reflect.Type, visit func(batch reflect.Value, total int64) error) error {
	return Open(file, func(opened *parquet.File) error {
		if err := checkColumns(opened.Schema(), schemaOf(row)); err != nil {
			return broken(file, err)
		}
		if len(opened.RowGroups()) == 0 {
			return visit(reflect.Zero(reflect.SliceOf(row)), 0)
		}
		for _, group := range opened.RowGroups() {
			rows, err := decodeGroup(group, row)
			if err != nil {
				return broken(file, err)
			}
			if err := visit(rows, opened.NumRows()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Open checks a table's version and hands it to use.
func Open(file artifact.File, use func(*parquet.File) error) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	opened, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.ReadBufferSize(512)) // a buffer per column, and most are short
	if err != nil {
		return broken(file, fmt.Errorf("not a Parquet table: %w", err))
	}
	// Tables that other programs wrote have no version.
	if text, ok := opened.Lookup(versionKey); ok {
		if version, err := strconv.Atoi(text); err != nil || version > schema.Version {
			return broken(file, fmt.Errorf("schema version %s needs a newer assay", text))
		}
	}
	return use(opened)
}

// checkColumns stops a missing column from reading as zeros. A nullable one may be absent,
// which lets tables from before its time open.
func checkColumns(have, want *parquet.Schema) error {
	for _, field := range want.Fields() {
		column, ok := have.Lookup(field.Name())
		switch {
		case !ok && field.Required():
			return fmt.Errorf("the table has no column %q", field.Name())
		case ok && field.Required() && isText(column.Node) != isText(field):
			return fmt.Errorf("column %q is %s, expected %s", field.Name(), typeName(column.Node), typeName(field))
		}
	}
	return nil
}

func isText(node parquet.Node) bool { return node.Type().Kind() == parquet.ByteArray }

func broken(file artifact.File, err error) error {
	name := file.Path
	if name == "" {
		name = file.Name
	}
	return fault.Path(name, err)
}
