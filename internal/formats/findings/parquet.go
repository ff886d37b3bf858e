package findings

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	thrift "github.com/parquet-go/parquet-go/format"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// parquetTable is a Parquet file with columns named as a finding's fields.
type parquetTable struct{}

func (parquetTable) name() string { return "Parquet" }

func (parquetTable) recognizes(s *sample) bool { return strings.HasPrefix(s.magic, "PAR1") }

func (p parquetTable) read(r *report) error {
	content, err := r.randomAccess()
	if err != nil {
		return err
	}
	t := &table{report: r, kind: p.name()}
	return t.guard(func() error {
		file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		var names []string
		for _, field := range file.Schema().Fields() {
			names = append(names, strings.TrimSpace(field.Name()))
		}
		err = cmp.Or(t.checkColumns(names), checkParquetSizes(t.name, file.Metadata()))
		for _, group := range file.RowGroups() {
			if err == nil && !t.stopped {
				err = readRowGroup(t, group, names, halfColumns(file.Metadata()))
			}
		}
		return err
	})
}

// checkParquetSizes refuses, before anything is unpacked, a column whose cells or whose packing are past the limits.
func checkParquetSizes(name string, metadata *thrift.FileMetaData) error {
	for _, group := range metadata.RowGroups {
		for _, column := range group.Columns {
			size, packed := column.MetaData.TotalUncompressedSize, column.MetaData.TotalCompressedSize
			if size/max(group.NumRows, 1) > input.MaxRecord || size > input.MaxBlock && size/input.MaxUnpackRatio > packed {
				return fault.At(name, 0, "column %s unpacks to %d MiB, past the limit of %d MiB a row or %d times its size",
					input.Quote(strings.Join(column.MetaData.PathInSchema, ".")), size>>20, input.MaxRecord>>20, input.MaxUnpackRatio)
			}
		}
	}
	return nil
}

// halfColumns tells of each leaf whether it holds half-precision numbers, which the library takes for bytes.
func halfColumns(metadata *thrift.FileMetaData) (halves []bool) {
	for _, element := range metadata.Schema {
		if _, isHalf := element.LogicalType.Value.(*thrift.Float16Type); element.Type.Valid {
			halves = append(halves, isHalf)
		}
	}
	return halves
}

func readRowGroup(t *table, group parquet.RowGroup, names []string, halves []bool) error {
	schema := parquet.NewSchema("", parquet.Required(plainNode{Node: group.Schema(), halves: halves}))
	rows := group.Rows()
	defer rows.Close()
	batch := make([]parquet.Row, 64)
	for left := group.NumRows(); left > 0; {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			cells := make([]any, len(names))
			if err := schema.Reconstruct(&cells, row); err != nil {
				return err
			}
			if !t.addRow(names, func(column int) input.Value { return parquetValue(cells[column]) }) {
				return nil
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 {
			return io.ErrUnexpectedEOF
		}
		left -= int64(n)
	}
	return nil
}

// plainNode hides a node's logical type from Reconstruct, which rounds decimals, gives times as bare numbers and takes
// only text for a map's keys. A row then comes as a slice, a group as a map, a repeated node as a slice, a leaf as a Value.
type plainNode struct {
	parquet.Node
	name   string
	index  int
	halves []bool
}

func (n plainNode) Name() string                          { return n.name }
func (n plainNode) Type() parquet.Type                    { return plainType{n.Node.Type(), n.halves} }
func (n plainNode) Value(row reflect.Value) reflect.Value { return row.Index(n.index) }

func (n plainNode) Fields() (fields []parquet.Field) {
	for i, field := range n.Node.Fields() {
		fields = append(fields, plainNode{field, field.Name(), i, n.halves})
	}
	return fields
}

type plainType struct {
	parquet.Type
	halves []bool
}

func (plainType) LogicalType() *thrift.LogicalType { return nil }

func (t plainType) AssignValue(cell reflect.Value, value parquet.Value) error {
	if t.halves[value.Column()] {
		cell.Set(reflect.ValueOf(float(float64(float16.FromLEBytes(value.ByteArray()).Float32()), 32)))
	} else {
		cell.Set(reflect.ValueOf(parquetScalar(value, t.Type)))
	}
	return nil
}

// parquetValue returns a cell without the groups that Parquet puts round a list's elements and a map's pairs.
func parquetValue(cell any) input.Value {
	switch cell := cell.(type) {
	case input.Value:
		return cell
	case []any:
		elements := make([]input.Value, len(cell))
		for i, element := range cell {
			if group, _ := element.(map[string]any); len(group) == 1 {
				element = slices.Collect(maps.Values(group))[0]
			}
			elements[i] = parquetValue(element)
		}
		return input.List(elements...)
	case map[string]any:
		var fields []input.Field
		for key, member := range cell {
			_, repeated := member.([]any)
			switch wraps := repeated && len(cell) == 1; {
			case wraps && (key == "key_value" || key == "map"):
				return mapValue(parquetValue(member))
			case wraps && (key == "list" || key == "array" || key == "bag"):
				return parquetValue(member)
			}
			fields = append(fields, input.Field{Key: strings.TrimSpace(key), Value: parquetValue(member)})
		}
		return input.Object(fields...)
	}
	return "null"
}

// mapValue turns a list of keys and values into an object.
func mapValue(pairs input.Value) input.Value {
	var fields []input.Field
	for _, pair := range pairs.List() {
		fields = append(fields, input.Field{Key: pair.Get("key").Text(), Value: pair.Get("value")})
	}
	return input.Object(fields...)
}

func parquetScalar(value parquet.Value, t parquet.Type) input.Value {
	if logical := t.LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *thrift.TimestampType:
			perSecond := int64(time.Second / logical.Unit.Value.Duration())
			return timeValue(new(time.Unix(value.Int64()/perSecond, value.Int64()%perSecond*(1e9/perSecond))))
		case *thrift.DateType:
			return input.String(time.Unix(0, 0).UTC().AddDate(0, 0, int(value.Int32())).Format(time.DateOnly))
		case *thrift.DecimalType:
			return parquetDecimal(value, logical.Scale)
		case *thrift.IntType:
			if !logical.IsSigned && value.Kind() == parquet.Int32 {
				return input.Value(strconv.FormatUint(uint64(value.Uint32()), 10))
			} else if !logical.IsSigned {
				return input.Value(strconv.FormatUint(value.Uint64(), 10))
			}
		case *thrift.JsonType:
			return input.ParseValue(string(value.ByteArray()))
		case *thrift.UUIDType:
			return input.String(uuid.UUID(value.ByteArray()).String())
		}
	}
	switch value.Kind() {
	case parquet.Boolean:
		return input.Value(strconv.FormatBool(value.Boolean()))
	case parquet.Int32:
		return input.Value(strconv.Itoa(int(value.Int32())))
	case parquet.Int64:
		return input.Value(strconv.FormatInt(value.Int64(), 10))
	case parquet.Int96: // Spark's timestamp: nanoseconds into a Julian day
		const unixEpochDay = 2440588
		parts := value.Int96()
		return timeValue(new(time.Unix((int64(parts[2])-unixEpochDay)*86400, int64(parts[1])<<32|int64(parts[0]))))
	case parquet.Float:
		return float(float64(value.Float()), 32)
	case parquet.Double:
		return float(value.Double(), 64)
	}
	return input.String(string(value.ByteArray()))
}

func parquetDecimal(value parquet.Value, scale int32) input.Value {
	unscaled := big.NewInt(value.Int64())
	switch value.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(value.Int32()))
	case parquet.ByteArray, parquet.FixedLenByteArray:
		digits := value.ByteArray() // big-endian two's complement
		unscaled.SetBytes(digits)
		if len(digits) > 0 && digits[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	number, _ := strconv.ParseFloat(unscaled.String()+"e"+strconv.Itoa(-int(scale)), 64)
	return float(number, 64)
}
