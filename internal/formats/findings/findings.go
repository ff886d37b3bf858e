package findings

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/formats/adapter"
	"assay/internal/input"
)

// findingsJSON is findings.jsonl, in any of the shapes that input.Records reads.
// DefectDojo's generic JSON is one of those shapes, with a few fields of its own.
type findingsJSON struct{}

func (findingsJSON) name() string { return "findings or DefectDojo JSON" }

func (findingsJSON) recognizes(s *sample) bool {
	if s.first == 0 {
		// A tool that writes a line per finding leaves an empty file when it finds nothing. Other tools have crashed.
		return input.HasExtension(s.name, ".jsonl", ".ndjson", ".json", ".csv", ".tsv", "")
	}
	switch {
	case s.emptyList, s.holds("findings"), isNull(s.name, s.head):
		return true
	case s.has("findings") && s.has("status", "error", "errors", "success"):
		return true
	}
	return namesFindings(s.keys) && !isNucleiEvent(s.keys) && s.otherList() == "" && !isTitledReport(s)
}

// isTitledReport reports whether a file is one object whose title is the scan's: only a list inside it has what findings have.
func isTitledReport(s *sample) bool {
	marks := slices.Concat(SeverityKeys, CWEKeys, FileKeys)
	ofFinding := slices.Concat(marks, URLKeys, ListKeys, []string{"steps", "evidence"})
	if s.first != '{' || isJSONLines(s.name) || s.has(ofFinding...) || !readEnvelope(s.head).alone {
		return false
	}
	endsInMark := func(path string) bool { return input.HasKey(marks, path[strings.LastIndexByte(path, '.')+1:]) }
	isEmptyList := func(key string) bool { return s.holds(key) && s.inner[key] == nil }
	_, paths := adapter.ListIn(s.name, s.head)
	return slices.ContainsFunc(paths, endsInMark) || slices.ContainsFunc([]string{"vulnerabilities", "issues", "results", "alerts"}, isEmptyList)
}

const emptyFile = "the file is empty, which counts as nothing found: check that the tool finished"

func (findingsJSON) read(r *report) error {
	head, _ := r.text.Head(input.HeadSize) // an error comes back with the first read
	switch around := readEnvelope(head); {
	case isNull(r.name, head), around.list == 'n' && around.alone && !around.Has(TitleKeys...):
		r.scannedNothing(0, "its findings are null")
		return nil
	case around.list == '[':
		if what, why := around.trouble(); what != "" {
			r.brokeDown(0, what, why)
		}
	}
	r.addRecords(input.Records(r.name, r.text, "findings"), fromJSON)
	if r.magic == "" && !isJSONLines(r.name) {
		r.doubt(0, emptyFile)
	}
	return nil
}

// fromJSON also reads the findings table as JSON, which has the places in a field named extra.
func fromJSON(record *input.Record) Finding {
	if record.Has("extra") && (record.Has("finding_id") || LocationsOf(record.Peek("extra").Cell().Record()) != nil) {
		return fromRow(record)
	}
	return fromRecord(record)
}

// findingsCSV is a table with a finding in each row, DefectDojo's generic CSV included.
type findingsCSV struct{}

func (findingsCSV) name() string { return "CSV with a title column" }

func (findingsCSV) recognizes(s *sample) bool {
	if s.first == '{' || s.first == '<' || len(s.keys) > 0 {
		return false
	}
	// A log can have the word "title" on a line, and a written report can have a Markdown table.
	header := input.Header(s.head, namesFindings)
	return header != nil && (input.HasExtension(s.name, ".csv", ".tsv") || len(header) > 1 && header[0] != "")
}

func (findingsCSV) read(r *report) error {
	isHeader := namesMoreThanTitle
	if head, _ := r.text.Head(input.HeadSize); input.Header(head, isHeader) == nil {
		isHeader = namesFindings
	}
	r.addRecords(input.CSV(r.name, r.text, isHeader), fromRow)
	return nil
}

// The names that a field goes by, the preferred one first. Truth is read with them too.
var (
	TitleKeys       = []string{"title", "name", "vulnerability", "finding", "issue", "vulnerability_name", "finding_title"}
	DescriptionKeys = []string{"description", "details", "desc"}
	SeverityKeys    = []string{"severity", "risk"}
	CWEKeys         = []string{"cwe", "cwes", "cwe_id", "cwe_ids"}
)

// namesFindings reports whether keys are those of a finding. Much else has a name, so a name alone is not enough.
func namesFindings(keys []string) bool {
	return input.HasKey(keys, "title") || namesMoreThanTitle(keys)
}

func namesMoreThanTitle(keys []string) bool {
	return input.HasKey(keys, TitleKeys...) &&
		(input.HasKey(keys, DescriptionKeys...) || input.HasKey(keys, SeverityKeys...) || input.HasKey(keys, CWEKeys...))
}

// fromRow reads a row of a table, which may be the findings table itself.
func fromRow(record *input.Record) Finding {
	if extra := record.Peek("extra").Cell(); extra.Kind() == '{' {
		record.Value("extra")
		columns := record.Keys()
		for _, field := range extra.Fields() {
			if !input.HasKey(columns, field.Key) {
				record.Fields = append(record.Fields, field)
			}
		}
	}
	record.Value("__index_level_0__") // what pandas adds
	id := record.Word("finding_id")
	finding := fromRecord(record)
	finding.UUID = cmp.Or(finding.UUID, id)
	return finding
}

func fromRecord(record *input.Record) Finding {
	finding := Finding{
		Line:        record.Line,
		Title:       record.Word(TitleKeys...),
		Description: record.Text(DescriptionKeys...),
		Steps:       record.Text("steps", "steps_to_reproduce"),
		Severity:    record.Value(SeverityKeys...).Keyword(),
		Timestamp:   record.Time("timestamp"),
		UUID:        record.Word("uuid"),
		Locations:   LocationsOf(record),
	}
	if finding.Title == "" && record.Has(TitleKeys...) {
		record.Fail("the finding's title is empty")
	} else if finding.Title == "" {
		record.Fail("the finding has no title (its fields are %s)", input.Quote(strings.Join(record.Keys(), ", ")))
	}
	if strings.TrimSpace(finding.Description) == "" {
		finding.Description = ""
	}
	if strings.TrimSpace(finding.Steps) == "" {
		finding.Steps = ""
	}
	finding.CWEs = takeCWEs(record)
	finding.Timestamp = cmp.Or(finding.Timestamp, dojoDate(record))
	var places []input.Field
	if !record.Has("locations") {
		places = locationFields(finding.Locations) // under the documented names, whatever the record calls them
	}
	status := dojoStatus(record)
	finding.Extra = string(object(slices.Concat(places, otherFields(record), []input.Field{status})...))
	return finding
}

// takeCWEs leaves a weakness that is given in words alone among the other fields.
func takeCWEs(record *input.Record) (all []string) {
	for _, key := range CWEKeys {
		value := record.Peek(key)
		cwes := value.CWEs()
		if len(cwes) == 0 && value != "[]" {
			if _, err := value.Number(); err != nil {
				continue
			}
		}
		record.Value(key)
		all = append(all, cwes...)
	}
	return distinct(all)
}

// otherFields spells the documented fields one way, and leaves out nulls.
func otherFields(record *input.Record) []input.Field {
	score, line := kept("score", record.Value("score")), kept("line", record.Value("line"))
	if parsed, err := score.Value.Number(); err == nil {
		score = number("score", parsed)
	}
	if first, last, _ := line.Value.Lines(); first > 0 && last == 0 {
		line = number("line", new(float64(first)))
	}
	fields := append(make([]input.Field, 0, 16), score, line)
	for _, key := range []string{"url", "file", "locations", "evidence", "metadata"} {
		fields = append(fields, kept(key, record.Value(key)))
	}
	for _, field := range record.Rest() {
		if field.Value.Kind() != 'n' {
			fields = append(fields, field)
		}
	}
	return fields
}
