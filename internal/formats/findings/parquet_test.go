package findings

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func TestNestedParquetCellsKeepTheirShapeAndDigits(t *testing.T) {
	type hop struct {
		Host  string  `parquet:"host"`
		Ports []int32 `parquet:"ports,list"`
	}
	type row struct {
		Title   string           `parquet:"title"`
		Score   int32            `parquet:"score,decimal(1:4)"`
		Hops    []hop            `parquet:"hops,list"`
		Replies map[int32]string `parquet:"replies"`
		Origin  *hop             `parquet:"origin,optional"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{"a", 73, []hop{{"x", []int32{80, 443}}, {"y", nil}}, map[int32]string{500: "error"}, nil}}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for finding, err := range Read("f", &file, nil) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, finding.Extra)
	}
	want := []string{`{"hops":[{"host":"x","ports":[80,443]},{"host":"y","ports":[]}],"replies":{"500":"error"},"score":7.3}`}
	if !slices.Equal(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParquetNumbersOfEveryWidth(t *testing.T) {
	type row struct {
		Title string  `parquet:"title"`
		Hash  uint32  `parquet:"hash"`
		Large uint64  `parquet:"large"`
		Score [2]byte `parquet:"score"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{"a", 4e9, 1 << 63, [2]byte{0x80, 0x47}}}); err != nil {
		t.Fatal(err)
	}
	// The library cannot write half-precision numbers, so the footer is written again.
	metadata := must(parquet.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))).Metadata()
	metadata.Schema[4].LogicalType.Value = new(format.Float16Type)
	footer := must(thrift.Marshal(new(thrift.CompactProtocol), metadata))
	file.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), "PAR1"...))

	const want = `{"title":"a","description":"","hash":4000000000,"large":9223372036854775808,"score":7.5}`
	if got := convert("f", &file); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
