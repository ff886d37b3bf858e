package findings

import (
	"cmp"
	"errors"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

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
			names = append(names, field.Name())
		}
		err = cmp.Or(t.checkColumns(names), checkParquetSizes(t.name, file.Metadata()))
		for _, group := range file.RowGroups() {
			if err == nil && !t.stopped {
				err = readRowGroup(t, group)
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

func readRowGroup(t *table, group parquet.RowGroup) error {
	rows := group.Rows()
	defer rows.Close()
	batch := make([]parquet.Row, 64)
	for left := group.NumRows(); left > 0; {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			var leaves cells
			for _, values := range row.Range {
				leaves = append(leaves, values)
			}
			if !t.addRow(leaves.fields(group.Schema(), 0, 0)) {
				return nil
			}
		}
		if left -= int64(n); err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if n == 0 {
			return io.ErrUnexpectedEOF
		}
	}
	return nil
}

// cells holds one value of a node, as the values of each leaf column below it. The methods put it together again
// from the definition and repetition levels, which count the optional and the repeated nodes above a value.
type cells [][]parquet.Value

func (c cells) fields(group parquet.Node, defined, repeated int) []input.Field {
	var fields []input.Field
	for _, field := range group.Fields() {
		width := leafCount(field)
		fields = append(fields, input.Field{Key: strings.TrimSpace(field.Name()), Value: c[:width].value(field, defined, repeated)})
		c = c[width:]
	}
	return fields
}

func leafCount(node parquet.Node) (count int) {
	if node.Leaf() {
		return 1
	}
	for _, field := range node.Fields() {
		count += leafCount(field)
	}
	return count
}

func (c cells) value(node parquet.Node, defined, repeated int) input.Value {
	if !node.Required() {
		defined++
	}
	absent := c[0][0].DefinitionLevel() < defined
	switch {
	case absent && node.Repeated():
		return "[]"
	case absent:
		return "null"
	case !node.Repeated():
		return c.present(node, defined, repeated)
	}
	var elements []input.Value
	for rest := slices.Clone(c); len(rest[0]) > 0; {
		element := make(cells, len(rest))
		for i, values := range rest {
			end := 1
			for end < len(values) && values[end].RepetitionLevel() > repeated+1 {
				end++
			}
			element[i], rest[i] = values[:end], values[end:]
		}
		elements = append(elements, element.present(node, defined, repeated+1))
	}
	return input.List(elements...)
}

func (c cells) present(node parquet.Node, defined, repeated int) input.Value {
	if node.Leaf() {
		return parquetScalar(c[0][0], node.Type())
	}
	fields := c.fields(node, defined, repeated)
	switch {
	case len(fields) != 1:
	case node.Fields()[0].Repeated() && (fields[0].Key == "key_value" || fields[0].Key == "map"):
		return mapValue(fields[0].Value)
	case node.Fields()[0].Repeated() && slices.Contains([]string{"list", "array", "bag"}, fields[0].Key), node.Repeated():
		return fields[0].Value // the two groups round a list's element
	}
	return input.Object(fields...)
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
		if unscaled.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	number, _ := strconv.ParseFloat(unscaled.String()+"e"+strconv.Itoa(-int(scale)), 64)
	return float(number, 64)
}
