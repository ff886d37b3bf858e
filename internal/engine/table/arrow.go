package table

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"
)

// ArrowSchemaKey is where a Parquet file tells Arrow's readers the types of its columns.
const ArrowSchemaKey = "ARROW:schema"

var arrowTypes = map[string]arrow.DataType{
	Boolean:   arrow.FixedWidthTypes.Boolean,
	Integer:   arrow.PrimitiveTypes.Int64,
	Double:    arrow.PrimitiveTypes.Float64,
	Text:      arrow.BinaryTypes.String,
	JSON:      arrow.BinaryTypes.String,
	Timestamp: arrow.FixedWidthTypes.Timestamp_us,
}

// ArrowFields describes flat columns in Arrow's terms.
func ArrowFields(columns []Column) (fields []arrow.Field, _ error) {
	for _, column := range columns {
		if arrowTypes[column.Type] == nil {
			return nil, fmt.Errorf("column %q is not flat, and cannot be copied to Arrow", column.Name)
		}
		fields = append(fields, arrow.Field{Name: column.Name, Type: arrowTypes[column.Type], Nullable: column.Nullable})
	}
	return fields, nil
}

// jsonAsText has polars read JSON columns as text and not as bytes. DuckDB still sees JSON.
func jsonAsText(s *parquet.Schema) []parquet.WriterOption {
	columns := ColumnsOf(s)
	fields, err := ArrowFields(columns)
	if err != nil || !slices.ContainsFunc(columns, func(c Column) bool { return c.Type == JSON }) {
		return nil
	}
	var message bytes.Buffer
	_ = ipc.NewWriter(&message, ipc.WithSchema(arrow.NewSchema(fields, nil))).Close() // a buffer takes any write
	return []parquet.WriterOption{parquet.KeyValueMetadata(ArrowSchemaKey, base64.StdEncoding.EncodeToString(message.Bytes()))}
}
