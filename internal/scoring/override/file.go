// Package override keeps the decisions that people made in reviews, and finds those that concern a finding.
package override

import (
	"cmp"
	"io"
	"regexp"
	"slices"

	"assay/internal/input"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// FileName is the name of the overrides beside a dataset.
const FileName = "overrides.jsonl"

// Format 2 added truth_name and truth_text.
const (
	formatText = "2"
	header     = `{"format":` + formatText + "}\n"
)

var formatNumber = regexp.MustCompile(`("format"\s*:\s*)1\b`)

// Line is an override and where it stands in its file.
type Line struct {
	schema.Override
	Reviewed Reviewed
	Number   int
}

// Parse reads an overrides file. Its lines may be in any order and repeated, as a merge leaves them.
func Parse(name string, r io.Reader) ([]Line, error) {
	lines, _, err := parse(name, r)
	return lines, err
}

// parse also returns the numbers of the lines that give the format.
func parse(name string, r io.Reader) (lines []Line, headers []int, _ error) {
	for record, err := range input.Records(name, r) {
		if err != nil {
			return nil, nil, err
		}
		if record.Has("format") {
			if version := record.Number("format"); version == nil || *version != 1 && *version != 2 {
				return nil, nil, fault.At(name, record.Line, "format %s is unknown to this version of assay", input.Quote(record.Word("format")))
			}
			headers = append(headers, record.Line)
			continue
		}
		if headers == nil {
			return nil, nil, fault.At(name, record.Line, `overrides start with the line {"format":%s}`, formatText)
		}
		reviewed := Reviewed{record.Text("truth_name"), record.Word("truth_text")}
		lines = append(lines, Line{fromRecord(record), reviewed, record.Line})
		if err := record.Err(); err != nil {
			return nil, nil, err
		}
	}
	return lines, headers, nil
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
	sorted := slices.SortedStableFunc(slices.Values(overrides), compare)
	return slices.CompactFunc(sorted, func(a, b schema.Override) bool { return compare(a, b) == 0 })
}

func compare(a, b schema.Override) int {
	return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.TruthID, b.TruthID),
		cmp.Compare(a.FindingText, b.FindingText), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Decision, b.Decision))
}
