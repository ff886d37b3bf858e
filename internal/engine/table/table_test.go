package table

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"assay/internal/engine/artifact"
	"assay/internal/sys/digest"
	"assay/schema"
)

func fileOf[R any](t testing.TB, rows []R) artifact.File {
	t.Helper()
	var out bytes.Buffer
	err := Write(&out, nil, func(add func(R)) error {
		for _, row := range rows {
			add(row)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return artifact.FromBytes("t.parquet", out.Bytes())
}

func TestRowsSurviveAndBytesRepeat(t *testing.T) {
	var rows []schema.Cost
	for i := range rowGroupRows + 3*batchRows + 1 {
		row := schema.Cost{Run: strings.Repeat("r", i%40), Target: "t"}
		if i%3 != 0 {
			row.TotalCost = new(float64(i % 5)) // a known 0 must not become NULL
			row.StartTime = new(time.Date(2026, 1, 2, 3, 4, i, 5000, time.UTC))
			row.Experiment = "e"
		}
		rows = append(rows, row)
	}
	file := fileOf(t, rows)
	got, err := Read[schema.Cost](file)
	if err != nil || !reflect.DeepEqual(got, rows) {
		t.Fatalf("read %d rows of %d, or other values: %v", len(got), len(rows), err)
	}
	if again := fileOf(t, got); again.Digest != file.Digest {
		t.Error("equal rows gave other bytes")
	}
}

func TestBytesDoNotDependOnEarlierTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		rows := make([]schema.TruthEntry, rng.IntN(3)*rng.IntN(batchRows/2))
		for i := range rows {
			if rng.IntN(4) > 0 {
				rows[i] = schema.TruthEntry{Name: strings.Repeat("n", rng.IntN(300)), CWE: "CWE-1", CVSS: new(rng.Float64()), IsVulnerable: i%2 == 0}
			}
		}
		var fresh bytes.Buffer
		writer := newWriter(&fresh, schemaOf(reflect.TypeFor[schema.TruthEntry]()))
		if err := writeRows(writer, reflect.ValueOf(rows)); err != nil || writer.Close() != nil {
			t.Fatal(err)
		}
		if fileOf(t, rows).Digest != digest.Of(fresh.Bytes()) {
			t.Fatalf("a reused writer gave other bytes for %d rows", len(rows))
		}
	}
}

func TestNarrowRowsReadPartOfATable(t *testing.T) {
	key := schema.FindingKey{Run: "r", Subset: "s", Target: "t", FindingID: "f"}
	got, err := Read[schema.FindingKey](fileOf(t, []schema.Finding{{FindingKey: key, Title: "x", Extra: `{"a":1}`}}))
	if err != nil || len(got) != 1 || got[0] != key {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestWrongTablesAreRefused(t *testing.T) {
	var later bytes.Buffer
	if err := parquet.Write(&later, []schema.Verdict{{}}, parquet.KeyValueMetadata(versionKey, "99")); err != nil {
		t.Fatal(err)
	}
	for want, file := range map[string]artifact.File{
		`no column "run"`:     fileOf(t, []schema.Target{}),
		"not a Parquet table": artifact.FromBytes("t.parquet", []byte("run,target\n")),
		"needs a newer assay": artifact.FromBytes("t.parquet", later.Bytes()),
	} {
		if _, err := Read[schema.Verdict](file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A wide table of a few rows is the common case, and the library's fixed costs decide its speed.
func BenchmarkSmallTable(b *testing.B) {
	rows := make([]schema.RunScore, 15)
	file := fileOf(b, rows)
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			fileOf(b, rows)
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, err := Read[schema.RunScore](file); err != nil {
				b.Fatal(err)
			}
		}
	})
}
