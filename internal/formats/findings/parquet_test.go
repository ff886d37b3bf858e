package findings

import (
	"bytes"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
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
