package findings

import (
	"bytes"
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"assay/internal/input"
)

func TestOversizedParquetCellIsRefusedUnread(t *testing.T) {
	type row struct {
		Title string `parquet:"title,snappy"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{strings.Repeat("x", input.MaxRecord+1)}}, parquet.SkipPageBounds("title"), parquet.SkipPageStatistics("title")); err != nil {
		t.Fatal(err)
	}
	if got := convert("f", &file); !strings.HasPrefix(got, `stop f: column "title" unpacks to`) {
		t.Errorf("%.200s", got)
	}
}

// A count of two billion anywhere in the metadata would make the library allocate until the process dies.
func TestArrowCountsAreChecked(t *testing.T) {
	for _, name := range []string{"testdata/pyarrow.arrows", "testdata/pandas.feather"} {
		sound, refused := must(os.ReadFile(name)), 0
		for offset := 8; offset+4 <= len(sound); offset += 4 {
			damaged := bytes.Clone(sound)
			binary.LittleEndian.PutUint32(damaged[offset:], 0x7fffffff)
			if strings.Contains(convert(name, bytes.NewReader(damaged)), errArrowCount.Error()) {
				refused++
			}
		}
		if refused == 0 {
			t.Errorf("%s: no count was refused", name)
		}
	}
}
