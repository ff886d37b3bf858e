package dataset

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"slices"
	"strings"

	"assay/internal/formats/findings"
	"assay/internal/input"
	"assay/schema"
)

// Entry is a truth entry, with the subset and the target as its file gives them: either may be "".
type Entry struct {
	schema.TruthEntry
	SourceLine int
	Unread     []string // the keys in Extra that mean nothing to assay
	Doubt      string   // what may not be read as it was meant
}

// ParseTruth reads a truth file, told by content: entries as JSON or CSV, a RealVuln ground-truth.json,
// or the expected results of OWASP Benchmark. Any broken entry is an error, since it would change every score.
func ParseTruth(name string, r io.Reader) ([]Entry, error) {
	text := input.Open(r)
	head, _ := text.Head(input.HeadSize) // an error comes back with the first read
	head = bytes.TrimSpace(head)
	hasHeader := func(isHeader func([]string) bool) bool { return input.Header(head, isHeader) != nil }
	switch {
	case len(head) == 0 || head[0] == '{':
	case hasHeader(isBenchmarkHeader):
		return entriesOf(input.CSV(name, text, isBenchmarkHeader), fromBenchmark)
	case hasHeader(isTruthHeader):
		return TruthOf(input.CSV(name, text, isTruthHeader))
	case head[0] != '[' && hasHeader(lacksOnlyID):
		return TruthOf(input.CSV(name, text, lacksOnlyID))
	}
	return TruthOf(input.Records(name, text, "findings", "entries", "vulnerabilities", "truth", "ground_truth"))
}

// TruthOf is ParseTruth for what an adapter makes of a file.
func TruthOf(records iter.Seq2[*input.Record, error]) ([]Entry, error) {
	return entriesOf(records, fromRecord)
}

func entriesOf(records iter.Seq2[*input.Record, error], convert func(*input.Record) Entry) (entries []Entry, _ error) {
	marked, blank := false, -1
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		entries = append(entries, convert(record))
		if err := record.Err(); err != nil {
			return nil, err
		}
		if given, _ := record.Peek(markKeys...).Bool(); given != nil {
			marked = marked || *given
		} else if blank < 0 && record.Has(markKeys...) {
			blank = len(entries) - 1
		}
	}
	if marked && blank >= 0 {
		entries[blank].Doubt = "others are marked as vulnerable and this entry is not, yet it counts as real: write false for a trap"
	}
	return entries, nil
}

// Points returns what finding an entry of this band adds to the severity score.
func Points(band input.Band) int64 {
	return [...]int64{input.None: 0, input.Low: 3, input.Medium: 15, input.High: 30, input.Critical: 50}[band]
}

func isTruthHeader(cells []string) bool {
	return input.HasKey(cells, idKeys...) && input.HasKey(cells, slices.Concat(nameKeys, findings.DescriptionKeys, findings.FileKeys, findings.URLKeys)...)
}

// lacksOnlyID tells a table whose entries are refused for want of an id.
func lacksOnlyID(cells []string) bool {
	return len(cells) > 1 && input.HasKey(cells, slices.Concat(nameKeys, cweKeys)...)
}

// The names that an entry's fields go by, the preferred one first. They include those of a finding's.
var (
	idKeys     = []string{"id", "truth_id", "finding_id", "uuid"}
	nameKeys   = append([]string{"name"}, findings.TitleKeys...)
	cweKeys    = append([]string{"cwe", "primary_cwe", "cwe_id"}, findings.CWEKeys...)
	cvssKeys   = []string{"cvss", "cvss_score"}
	vectorKeys = []string{"cvss_vector", "vector"}
	realKeys   = []string{"vulnerable", "is_vuln", "real_vulnerability", "is_real"}
	markKeys   = append([]string{"is_vulnerable"}, realKeys...)
	trapKeys   = []string{"is_trap", "trap", "is_false_positive", "false_positive"}
)

// TruthKeys names the columns of truth that are read, each by its first name.
const TruthKeys = "id, target_id, name, description, category, additional_info, cwe, acceptable_cwes, cvss, severity, file, line, end_line, url, test_case, is_vulnerable"

// fromRecord reads a native entry, or one of RealVuln, whose names for the fields come second.
func fromRecord(record *input.Record) Entry {
	entry := schema.TruthEntry{
		TruthID:        record.Word(idKeys...),
		Subset:         record.Word("subset_name", "subset"),
		Target:         record.Word("target_id", "target"),
		Name:           record.Word(nameKeys...),
		Category:       record.Word("category", "vulnerability_class"),
		Description:    cmp.Or(record.Value(findings.DescriptionKeys...), record.Peek("evidence").Get("description")).Text(),
		AdditionalInfo: record.Text("additional_info"),
		IsVulnerable:   isVulnerable(record),
		TestCase:       record.Word("test_case"),
	}
	doubt := readPlace(record, &entry)
	readCWEs(record, &entry)
	if rating := ratingOf(record); rating != nil {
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
	read := Entry{TruthEntry: entry, SourceLine: record.Line, Doubt: doubt}
	read.keepRest(record)
	return read
}

// isVulnerable leaves a column of another name unread unless it holds true or false: it may hold a range of versions.
func isVulnerable(record *input.Record) bool {
	if given := record.Bool("is_vulnerable"); given != nil {
		return *given
	}
	for _, key := range slices.Concat(realKeys, trapKeys) {
		if given, _ := record.Peek(key).Bool(); given != nil {
			record.Value(key)
			return *given == slices.Contains(realKeys, key)
		}
	}
	return true
}

func ratingOf(record *input.Record) *input.Rating {
	if rating := input.Get(record, cvssRating, cvssKeys...); rating != nil {
		return rating
	}
	for _, keys := range [][]string{vectorKeys, findings.SeverityKeys} {
		if rating, _ := cvssRating(record.Peek(keys...)); rating != nil { // a scale of the file's own gives no points
			record.Value(keys...)
			return rating
		}
	}
	return nil
}

// keepRest puts the fields that were not read into Extra.
func (e *Entry) keepRest(record *input.Record) {
	expected := []string{"metadata", "extra"}
	if e.CVSS != nil || e.Points > 0 {
		expected = slices.Concat(expected, vectorKeys, findings.SeverityKeys)
	}
	if record.Peek("evidence").Kind() == '{' { // RealVuln's
		expected = append(expected, "evidence", "expected_category")
	}
	rest := slices.DeleteFunc(record.Rest(), func(field input.Field) bool { return field.Value.Blank() })
	for _, field := range rest {
		if !input.HasKey(expected, field.Key) {
			e.Unread = append(e.Unread, field.Key)
		}
	}
	if len(rest) > 0 {
		e.Extra = string(input.Object(rest...))
	}
}

func readPlace(record *input.Record, entry *schema.TruthEntry) (doubt string) {
	var nested input.Value
	if record.Peek("location").Kind() == '{' {
		nested = record.Value("location")
	}
	lines := func(keys ...string) (first, last int64) {
		value := cmp.Or(record.Value(keys...), nested.Record().Value(keys...))
		first, last, ok := value.Lines()
		if !ok {
			record.Fail("%s: %s is not a line number", keys[0], input.Quote(value.Text()))
		}
		return first, last
	}
	// A column that only may be the place stays unread unless it looks like one.
	text := func(keys []string) input.Value {
		if record.Peek(keys...).Kind() != '"' {
			keys = keys[:1]
		}
		return record.Value(keys...)
	}
	entry.File = cmp.Or(text(findings.FileKeys), nested.Get("file")).Word()
	entry.URL = cmp.Or(text(findings.URLKeys), nested.Get("url")).Word()
	lineKeys := []string{"line", "start_line"}
	if _, _, ok := record.Peek("line_number").Lines(); ok {
		lineKeys = append(lineKeys, "line_number")
	}
	entry.Line, entry.EndLine = lines(lineKeys...)
	// An entry has one place, so a longer list stays unread.
	if first, last, _ := record.Peek(findings.LineKeys...).Lines(); entry.Line == 0 && first > 0 {
		entry.Line, entry.EndLine = first, last
		record.Value(findings.LineKeys...)
	}
	cited := entry.File
	if entry.File == "" && entry.URL == "" {
		if places := findings.LocationsOf(record); len(places) == 1 {
			entry.File, entry.Line, entry.URL = places[0].File, cmp.Or(entry.Line, places[0].Line), places[0].URL
			cited = cmp.Or(record.Word(findings.ListKeys...), record.Word("path"))
		}
	} else if isList("file", entry.File) || isList("url", entry.URL) {
		doubt = "the entry names several places, and the rules judge reads them as one: give each an entry, or keep one"
	}
	if last := input.LastLine(cited); entry.EndLine == 0 && last > entry.Line {
		entry.EndLine = last
	}
	if end, _ := lines("end_line"); end > 0 {
		entry.EndLine = end
	} else if end, _, _ = record.Peek("line_end").Lines(); end >= max(entry.Line, 1) {
		entry.EndLine = end
		record.Value("line_end")
	}
	if entry.EndLine != 0 && entry.EndLine < entry.Line {
		record.Fail("the last line, %d, is before the first, %d", entry.EndLine, entry.Line)
	}
	return doubt
}

func isList(key, places string) bool {
	record := &input.Record{Fields: []input.Field{{Key: key, Value: input.String(places)}}}
	return strings.ContainsAny(places, " \n,") && len(findings.LocationsOf(record)) > 1
}

func readCWEs(record *input.Record, entry *schema.TruthEntry) {
	first := func(cwes []string) []string { return cwes[:min(1, len(cwes))] }
	cwes := slices.Concat(first(input.FindCWEs(entry.AdditionalInfo)), record.Value(cweKeys...).CWEs())
	if len(cwes) == 0 {
		cwes = first(input.FindCWEs(entry.Category))
	}
	cwes = append(cwes, record.Value("acceptable_cwes").CWEs()...)
	if len(cwes) > 0 {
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

func fromBenchmark(record *input.Record) Entry {
	entry := schema.TruthEntry{TestCase: record.Word(benchmarkCase...), Category: record.Word("category")}
	readCWEs(record, &entry)
	entry.TruthID, entry.Name = entry.TestCase, madeUpName(entry)
	if isReal := record.Bool("real vulnerability"); isReal == nil || entry.TestCase == "" || entry.CWE == "" {
		record.Fail("a test case needs a name, a CWE, and true or false for real vulnerability")
	} else {
		entry.IsVulnerable = *isReal
	}
	return Entry{TruthEntry: entry, SourceLine: record.Line}
}
