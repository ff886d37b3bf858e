package input_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// fuzzReader checks that a reader's result is valid UTF-8, and the same however the bytes arrive.
func fuzzReader(f *testing.F, read func(io.Reader) string) {
	f.Fuzz(func(t *testing.T, text string) {
		whole := read(strings.NewReader(text))
		if !utf8.ValidString(whole) {
			t.Errorf("invalid UTF-8 in %q", whole)
		}
		if slow := read(iotest.OneByteReader(strings.NewReader(text))); slow != whole && !strings.HasPrefix(text, "\x1f\x8b") {
			t.Errorf("at once:          %q\na byte at a time: %q", whole, slow)
		}
	})
}

func FuzzRecords(f *testing.F) {
	for _, c := range recordCases {
		f.Add(c.text)
	}
	fuzzReader(f, func(r io.Reader) string { return outline(input.Records("f", r, "findings")) })
}

func FuzzCSV(f *testing.F) {
	for _, c := range csvCases {
		f.Add(c.text)
	}
	fuzzReader(f, readCSV)
}

func FuzzXML(f *testing.F) {
	for text := range xmlCases {
		f.Add(text)
	}
	fuzzReader(f, readXML)
}

func FuzzDecodeYAML(f *testing.F) {
	for text := range yamlCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if err := input.DecodeYAML("f", strings.NewReader(text), new(settings)); err != nil && !isPlaced(err) {
			t.Errorf("the error names no file: %v", err)
		}
	})
}

func isPlaced(err error) bool {
	placed, ok := errors.AsType[*fault.Input](err)
	return ok && placed.File == "f"
}

// FuzzDecodeJSON also checks that tolerance changes nothing in what is JSON already.
func FuzzDecodeJSON(f *testing.F) {
	for text := range jsonCases {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := input.DecodeJSON("f", bytes.NewReader(text), new(settings)); err != nil && !isPlaced(err) {
			t.Errorf("the error names no file: %v", err)
		}
		stream := input.NewStream("f", bytes.NewReader(text))
		if got := stream.Value(); json.Valid(text) && utf8.Valid(text) && stream.Err() == nil && got.Canonical() != input.ParseValue(string(text)).Canonical() {
			t.Errorf("read as %s", got)
		}
	})
}

func FuzzValue(f *testing.F) {
	for _, text := range []string{"1.234,5", "4/22/2026 5:16:12 PM +02:00", "7.5 (High)", "cwe-89: x", "L3-5", `{"a":[1,{"b":"\""}],"a":2}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := input.ParseValue(text)
		if canonical := value.Canonical(); !json.Valid([]byte(canonical)) || canonical.Canonical() != canonical {
			t.Errorf("canonical form %s", canonical)
		}
		if number, _ := value.Number(); number != nil && (math.IsNaN(*number) || math.IsInf(*number, 0)) {
			t.Errorf("number %v", *number)
		}
		if rating, _ := value.Rating(); rating != nil && rating.Score != nil && (*rating.Score < 0 || *rating.Score > 10) {
			t.Errorf("score %v", *rating.Score)
		}
		if moment, _ := value.Time(); moment != nil && (moment.Year() < 0 || moment.Year() > 9999) {
			t.Errorf("time %v", moment)
		}
		if first, last, _ := value.Lines(); first < 0 || last < 0 {
			t.Errorf("lines %d to %d", first, last)
		}
		if cwes := strings.Join(value.CWEs(), " "); strings.Join(input.FindCWEs(cwes), " ") != cwes {
			t.Errorf("CWEs %s", cwes)
		}
	})
}
