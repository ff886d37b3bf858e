package findings

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"unicode/utf8"

	"assay/internal/sys/fault"
)

// fuzzFormats checks that any bytes give errors that name the file, and findings that are fit for a table
// and for findings.jsonl.
func fuzzFormats(f *testing.F, seeds ...reader) {
	for _, fixture := range fixtures(f) {
		if slices.Contains(seeds, fixture.format) {
			f.Add(fixture.content)
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		count := 0
		for finding, err := range Read("f", bytes.NewReader(content), nil) {
			if placed, ok := errors.AsType[*fault.Input](err); err != nil && (!ok || placed.File != "f") {
				t.Errorf("the error names no file: %v", err)
			}
			if count++; err != nil || count > 100 {
				return
			}
			if line := finding.AppendLine(nil); !utf8.Valid(line) || !json.Valid(line) || finding.Extra != "" && !json.Valid([]byte(finding.Extra)) {
				t.Errorf("invalid JSON: %q", line)
			}
			checkRoundTrip(t, finding)
		}
	})
}

func FuzzFindings(f *testing.F) { fuzzFormats(f, findingsJSON{}, findingsCSV{}) }
func FuzzSARIF(f *testing.F)    { fuzzFormats(f, sarif{}) }
func FuzzNuclei(f *testing.F)   { fuzzFormats(f, nuclei{}) }
func FuzzSemgrep(f *testing.F)  { fuzzFormats(f, semgrep{}) }
func FuzzZAP(f *testing.F)      { fuzzFormats(f, zapJSON{}, zapXML{}) }
func FuzzBurp(f *testing.F)     { fuzzFormats(f, burp{}) }
func FuzzParquet(f *testing.F)  { fuzzFormats(f, parquetTable{}) }
func FuzzArrow(f *testing.F)    { fuzzFormats(f, arrowTable{}) }
func FuzzMarkdown(f *testing.F) { fuzzFormats(f, markdown{}) }
