package dataset_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/formats/dataset"
	"assay/internal/sys/fault"
)

// fuzzParser checks that a parser gives an error that names the file, or a sound result without NaN or infinity.
func fuzzParser[T any](f *testing.F, seeds map[string]string, parse func(string, io.Reader) (T, error), sound func(T) bool) {
	for text := range seeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := parse("f", strings.NewReader(text))
		if placed, ok := errors.AsType[*fault.Input](err); ok && placed.File == "f" {
			return
		}
		if shown, notFinite := json.Marshal(result); err != nil || notFinite != nil || !sound(result) {
			t.Errorf("got %s, %v, %v", shown, err, notFinite)
		}
	})
}

func FuzzParse(f *testing.F) {
	fuzzParser(f, datasetCases, dataset.Parse, func(file dataset.File) bool {
		subsets := file.Subsets
		for _, subset := range subsets {
			if subset.Name == "" || subset.Weight < 0 || len(subset.Targets) == 0 || !utf8.ValidString(subset.Name) {
				return false
			}
		}
		return len(subsets) > 0 || file.Suite != nil
	})
}

func FuzzParseTruth(f *testing.F) {
	fuzzParser(f, truthCases, dataset.ParseTruth, func(entries []dataset.Entry) bool {
		for _, entry := range entries {
			if entry.TruthID == "" || entry.Name == "" || entry.SourceLine < 1 || !strings.HasPrefix(entry.AcceptableCWEs, entry.CWE) {
				return false
			}
		}
		return true
	})
}

func FuzzParseCost(f *testing.F) {
	fuzzParser(f, costCases, dataset.ParseCost, func(cost dataset.Cost) bool {
		return (cost.TotalCost == nil || *cost.TotalCost >= 0) && (cost.DurationSeconds == nil || *cost.DurationSeconds >= 0)
	})
}
