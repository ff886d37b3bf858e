package dataset

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/schema"
)

// Entry is a truth entry, with the subset and the target as its file gives them: either may be "".
type Entry struct {
	schema.TruthEntry
	SourceLine int
}

// ParseTruth reads a truth file, told by content: entries as JSON or CSV, a RealVuln ground-truth.json,
// or the expected results of OWASP Benchmark. Any broken entry is an error, since it would change every score.
func ParseTruth(name string, r io.Reader) ([]Entry, error) {
	text := input.Open(r)
	head, _ := text.Head(input.HeadSize) // an error comes back with the first read
	records, convert := input.Records(name, text, "findings", "entries", "vulnerabilities", "truth", "ground_truth"), fromRecord
	if head = bytes.TrimSpace(head); len(head) > 0 && head[0] != '{' {
		if input.Header(head, isBenchmarkHeader) != nil {
			records, convert = input.CSV(name, text, isBenchmarkHeader), fromBenchmark
		} else if input.Header(head, isTruthHeader) != nil {
			records = input.CSV(name, text, isTruthHeader)
		}
	}
	var entries []Entry
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{convert(record), record.Line})
		if err := record.Err(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Points returns what finding an entry of this band adds to the severity score.
func Points(band input.Band) int64 {
	return [...]int64{input.None: 0, input.Low: 3, input.Medium: 15, input.High: 30, input.Critical: 50}[band]
}

func isTruthHeader(cells []string) bool {
	return input.HasKey(cells, "id", "truth_id") && input.HasKey(cells, "name", "title", "description", "file", "url")
}

// fromRecord reads a native entry, or one of RealVuln, whose names for the fields come second.
func fromRecord(record *input.Record) schema.TruthEntry {
	entry := schema.TruthEntry{
		TruthID:        record.Word("id", "truth_id"),
		Subset:         record.Word("subset_name", "subset"),
		Target:         record.Word("target_id", "target"),
		Name:           record.Word("name", "title"),
		Category:       record.Word("category", "vulnerability_class"),
		Description:    cmp.Or(record.Value("description"), record.Value("evidence").Get("description")).Text(),
		AdditionalInfo: record.Text("additional_info"),
		IsVulnerable:   *cmp.Or(record.Bool("is_vulnerable"), new(true)),
		TestCase:       record.Word("test_case"),
		URL:            record.Word("url"),
	}
	readPlace(record, &entry)
	readCWEs(record, &entry)
	rating := input.Get(record, input.Value.Rating, "cvss", "cvss_score")
	if rating == nil {
		rating, _ = record.Value("severity").Rating() // a scale of the file's own gives no points
	}
	if rating != nil {
		entry.CVSS, entry.Points = rating.Score, Points(rating.Band)
	}
	if entry.Name == "" {
		entry.Name = madeUpName(entry)
	}
	switch {
	case entry.TruthID == "":
		record.Fail("the truth entry has no id (its fields are %s)", input.Quote(strings.Join(record.Keys(), ", ")))
	case entry.Name == "":
		record.Fail("truth entry %s has no name", input.Quote(entry.TruthID))
	}
	return entry
}

func readPlace(record *input.Record, entry *schema.TruthEntry) {
	nested := record.Value("location")
	lines := func(keys ...string) (first, last int64) {
		value := cmp.Or(record.Value(keys...), (&input.Record{Fields: nested.Fields()}).Value(keys...))
		first, last, ok := value.Lines()
		if !ok {
			record.Fail("%s: %s is not a line number", keys[0], input.Quote(value.Text()))
		}
		return first, last
	}
	entry.File = cmp.Or(record.Value("file", "file_path"), nested.Get("file")).Word()
	entry.Line, entry.EndLine = lines("line", "start_line")
	if end, _ := lines("end_line"); end > 0 {
		entry.EndLine = end
	}
	if entry.EndLine != 0 && entry.EndLine < entry.Line {
		record.Fail("the last line, %d, is before the first, %d", entry.EndLine, entry.Line)
	}
}

func readCWEs(record *input.Record, entry *schema.TruthEntry) {
	first := func(cwes []string) []string { return cwes[:min(1, len(cwes))] }
	cwes := slices.Concat(first(input.FindCWEs(entry.AdditionalInfo)), record.Value("cwe", "primary_cwe", "cwe_id").CWEs())
	if len(cwes) == 0 {
		cwes = first(input.FindCWEs(entry.Category))
	}
	if cwes = append(cwes, record.Value("acceptable_cwes").CWEs()...); len(cwes) > 0 {
		entry.CWE = cwes[0]
		entry.AcceptableCWEs = strings.Join(input.FindCWEs(strings.Join(cwes, ",")), ",") // each once
	}
}

// madeUpName names an entry that is known by its place alone.
func madeUpName(entry schema.TruthEntry) string {
	place := cmp.Or(entry.TestCase, entry.File, entry.URL)
	if place == "" {
		return ""
	}
	return cmp.Or(strings.ReplaceAll(entry.Category, "_", " "), entry.CWE, "Vulnerability") + " in " + place
}

var benchmarkCase = []string{"# test name", "test name"}

func isBenchmarkHeader(cells []string) bool {
	return input.HasKey(cells, benchmarkCase...) && input.HasKey(cells, "real vulnerability")
}

func fromBenchmark(record *input.Record) schema.TruthEntry {
	entry := schema.TruthEntry{TestCase: record.Word(benchmarkCase...), Category: record.Word("category")}
	readCWEs(record, &entry)
	entry.TruthID, entry.Name = entry.TestCase, madeUpName(entry)
	if isReal := record.Bool("real vulnerability"); isReal == nil || entry.TestCase == "" || entry.CWE == "" {
		record.Fail("a test case needs a name, a CWE, and true or false for real vulnerability")
	} else {
		entry.IsVulnerable = *isReal
	}
	return entry
}
