package table

import (
	"reflect"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Column describes a column, with its type as DuckDB names it.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Nullable bool   `json:"nullable"`
}

// The types that columns have.
const (
	Boolean   = "BOOLEAN"
	Integer   = "BIGINT"
	Double    = "DOUBLE"
	Text      = "VARCHAR"
	JSON      = "JSON"
	Timestamp = "TIMESTAMPTZ"
)

// Columns describes the table whose rows are of type R.
func Columns[R any]() []Column { return columnsOfRow(reflect.TypeFor[R]()) }

//go:noinline
func columnsOfRow(row reflect.Type) []Column { return ColumnsOf(schemaOf(row)) }

// ColumnsOf describes a flat schema.
func ColumnsOf(s *parquet.Schema) []Column {
	var columns []Column
	for _, field := range s.Fields() {
		columns = append(columns, Column{field.Name(), typeName(field), field.Optional()})
	}
	return columns
}

func schemaOf(row reflect.Type) *parquet.Schema {
	return parquet.SchemaOf(reflect.New(row).Interface())
}

func typeName(node parquet.Node) string {
	if !node.Leaf() {
		return "STRUCT"
	}
	switch kind, logical := node.Type().Kind(), node.Type().String(); {
	case strings.HasPrefix(logical, "TIMESTAMP"):
		return Timestamp
	case logical == "JSON":
		return JSON
	case kind == parquet.Boolean:
		return Boolean
	case kind == parquet.Int32 || kind == parquet.Int64:
		return Integer
	case kind == parquet.Float || kind == parquet.Double:
		return Double
	}
	return Text
}
