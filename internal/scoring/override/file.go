// Package override keeps the decisions that people made in reviews, and finds those that concern a finding.
package override

import (
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/input"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// FileName is the name of the overrides beside a dataset.
const FileName = "overrides.jsonl"

const (
	format = 1
	header = `{"format":1}` + "\n"
)

// Line is an override and where it stands in its file.
type Line struct {
	schema.Override
	Number int
}

// Parse reads an overrides file. Its lines may be in any order and repeated, as a merge leaves them.
func Parse(name string, r io.Reader) ([]Line, error) {
	var lines []Line
	versioned := false
	for record, err := range input.Records(name, r) {
		if err != nil {
			return nil, err
		}
		if record.Has("format") {
			if version := record.Number("format"); version == nil || *version != format {
				return nil, fault.At(name, record.Line, "format %s is unknown to this version of assay", input.Quote(record.Word("format")))
			}
			versioned = true
			continue
		}
		if !versioned {
			return nil, fault.At(name, record.Line, `overrides start with the line {"format":%d}`, format)
		}
		lines = append(lines, Line{fromRecord(record), record.Line})
		if err := record.Err(); err != nil {
			return nil, err
		}
	}
	return lines, nil
}

func fromRecord(record *input.Record) schema.Override {
	o := schema.Override{
		Target: record.Word("target_id"), Decision: schema.OverrideKind(record.Word("decision")), TruthID: record.Word("truth_id"),
		Place: record.Word("place"), Title: record.Text("title"), Note: record.Text("note"),
	}
	var text digest.Digest
	if o.Decision != schema.OverrideNewEntry {
		if err := text.UnmarshalText([]byte(record.Word("finding_text"))); err != nil {
			record.Fail("finding_text is not a SHA-256 in hex")
		}
		o.FindingText = text.String()
	}
	kinds := []schema.OverrideKind{schema.OverrideMatch, schema.OverrideStrike, schema.OverrideFalsePositive, schema.OverrideNewEntry}
	switch rest := record.Rest(); {
	case len(rest) > 0:
		record.Fail("unknown key %s", input.Quote(rest[0].Key))
	case !slices.Contains(kinds, o.Decision):
		record.Fail("the decision is match, strike, false_positive or new_entry, not %s", input.Quote(string(o.Decision)))
	case o.Target == "":
		record.Fail("the override has no target_id")
	case (o.TruthID == "") != (o.Decision == schema.OverrideFalsePositive):
		record.Fail("every decision but false_positive has a truth_id")
	}
	return o
}

// Sorted returns each decision once, in the file's order: an entry's lines stand together.
func Sorted(overrides []schema.Override) []schema.Override {
	compare := func(a, b schema.Override) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.TruthID, b.TruthID),
			cmp.Compare(a.FindingText, b.FindingText), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Decision, b.Decision))
	}
	sorted := slices.SortedStableFunc(slices.Values(overrides), compare)
	return slices.CompactFunc(sorted, func(a, b schema.Override) bool { return compare(a, b) == 0 })
}

// Encode returns the file that holds the overrides.
func Encode(overrides []schema.Override) ([]byte, error) {
	data := []byte(header)
	for _, o := range Sorted(overrides) {
		line, err := json.Marshal(struct {
			Target      string              `json:"target_id"`
			Decision    schema.OverrideKind `json:"decision"`
			TruthID     string              `json:"truth_id,omitempty"`
			Title       string              `json:"title,omitempty"`
			Place       string              `json:"place,omitempty"`
			Note        string              `json:"note,omitempty"`
			FindingText string              `json:"finding_text,omitempty"`
		}{o.Target, o.Decision, o.TruthID, o.Title, o.Place, o.Note, o.FindingText}, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		data = append(append(data, line...), '\n')
	}
	return data, nil
}
