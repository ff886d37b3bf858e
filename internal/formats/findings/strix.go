package findings

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/internal/formats/adapter"
	"assay/internal/input"
)

// A run of Strix is a folder that tells each finding up to four times.
const (
	strixJSON    = "vulnerabilities.json" // read by an adapter
	strixCSV     = "vulnerabilities.csv"  // an index of the texts
	strixTexts   = "vulnerabilities"      // a Markdown file per finding
	strixSummary = "penetration_test_report.md"
)

func isStrixRuns(dir string) bool { return isNamed(dir, "strix_runs", "agent_runs") }

// isStrixRun tells a run by where its folder lies, or by what is in it.
func isStrixRun(dir string, files, folders []string) bool {
	return isStrixRuns(path.Dir(dir)) ||
		slices.ContainsFunc(files, func(name string) bool { return isNamed(name, strixCSV, strixSummary) }) ||
		slices.Contains(files, strixJSON) && slices.Contains(folders, strixTexts)
}

// takeStrixRuns picks, in each folder that is a run, the files that give each finding once. It returns the other files.
func (p *picking) takeStrixRuns(names []string) []string {
	var runs []string
	for _, name := range names {
		if isNamed(name, strixJSON, strixCSV, strixSummary) && !slices.Contains(runs, path.Dir(name)) {
			runs = append(runs, path.Dir(name))
		}
	}
	for _, dir := range runs {
		named := func(base string) string {
			if i := slices.IndexFunc(names, func(name string) bool { return path.Dir(name) == dir && isNamed(name, base) }); i >= 0 {
				return names[i]
			}
			return ""
		}
		isText := func(name string) bool { return isMarkdown(name) && path.Dir(name) == path.Join(dir, strixTexts) }
		list, listed := p.strixList(named(strixJSON), named(strixCSV))
		var scan []string
		if list != "" {
			scan = append(scan, list)
		}
		for _, name := range names {
			if isText(name) && !listed[stem(name)] && !isOverview(name) {
				scan = append(scan, name)
				p.picked[name] = markdown{oneFinding: true}
			}
		}
		if scan == nil {
			// Strix writes nothing but its summary when it finds nothing.
			if named(strixSummary) == "" || named(strixJSON) != "" || named(strixCSV) != "" {
				continue
			}
			scan, p.picked[named(strixSummary)] = []string{named(strixSummary)}, strixSummaryAlone{}
		}
		p.scans = append(p.scans, scan)
		names = slices.DeleteFunc(names, func(name string) bool {
			return isText(name) || path.Dir(name) == dir && (listed[stem(name)] ||
				isNamed(name, strixJSON, strixCSV, strixSummary, "findings.sarif", "events.jsonl", "strix.log"))
		})
	}
	return names
}

// strixList returns the first of the files that is Strix's own list, and the ids in it.
func (p *picking) strixList(names ...string) (list string, ids map[string]bool) {
	for _, name := range names {
		if name == "" {
			continue
		}
		format, _ := p.identify(name)
		if builtin, _ := format.(adapted); format != (strixIndex{}) && builtin.Adapter != adapter.Builtin(adapter.Findings, "strix") {
			continue
		}
		file, err := p.Open(name)
		if err != nil {
			continue
		}
		records := input.Records(name, file)
		if format == (strixIndex{}) {
			records = input.CSV(name, file, isStrixHeader)
		}
		ids = map[string]bool{}
		for record, err := range records {
			if err == nil { // reading the findings gives the error
				ids[record.Word("id")], ids[stem(strixTextOf(record))] = true, true
			}
		}
		_ = file.Close()
		p.picked[name] = format
		return name, ids
	}
	return "", nil
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// strixIndex is vulnerabilities.csv, whose column "file" is no place but the finding's own text.
type strixIndex struct{}

func (strixIndex) name() string { return "Strix's folder" }

func isStrixHeader(cells []string) bool {
	return input.HasKey(cells, "id") && input.HasKey(cells, "title") && input.HasKey(cells, "severity") && input.HasKey(cells, "file")
}

func (strixIndex) recognizes(s *sample) bool {
	if input.Header(s.head, isStrixHeader) == nil {
		return false
	}
	for row, err := range input.CSV(s.name, bytes.NewReader(s.head), isStrixHeader) {
		if err == nil {
			text := strixTextOf(row)
			return isMarkdown(text) && (isNamed(path.Dir(text), strixTexts) || stem(text) == row.Word("id"))
		}
	}
	return false
}

func strixTextOf(row *input.Record) string { return strings.ReplaceAll(row.Word("file"), `\`, "/") }

func (strixIndex) read(r *report) error {
	seen := map[string]bool{}
	for row, err := range input.CSV(r.name, r.text, isStrixHeader) {
		var finding Finding
		if err == nil {
			key := cmp.Or(row.Word("id"), strixTextOf(row))
			if seen[key] {
				continue
			}
			seen[key] = key != ""
			finding, err = fromStrixRow(r, row)
		}
		if !r.add(finding, err) {
			break
		}
	}
	return nil
}

func fromStrixRow(r *report, row *input.Record) (Finding, error) {
	var written writtenFinding
	found, base := false, path.Base(strixTextOf(row))
	for _, name := range []string{strixTextOf(row), path.Join(strixTexts, base), base} {
		if found || r.openFile == nil || !fs.ValidPath(name) || !isMarkdown(name) {
			continue
		}
		name = path.Join(path.Dir(r.name), name)
		if file, err := r.openFile(name); err == nil {
			decoded := input.Open(file)
			text, err := input.ReadAll(name, decoded, input.MaxRecord)
			_ = file.Close()
			if err != nil {
				return Finding{}, err
			}
			for _, doubt := range decoded.Doubts(path.Base(name)) {
				r.doubt(row.Line, doubt.Error())
			}
			written, found = parseMarkdown(name, text).asOneFinding(), true
		}
	}
	if !found {
		r.doubt(row.Line, "the text of this finding, "+input.Quote(strixTextOf(row))+", is missing, so it has only its title and severity")
	}
	written.id, written.title = cmp.Or(row.Word("id"), written.id), cmp.Or(row.Word("title"), written.title)
	written.severity = cmp.Or(row.Word("severity"), written.severity)
	written.timestamp = cmp.Or(row.Time("timestamp"), written.timestamp)
	record := written.record(r.name, row.Line)
	finding := fromRecord(record)
	return finding, cmp.Or(row.Err(), record.Err())
}

// strixSummaryAlone is a summary with no findings beside it.
type strixSummaryAlone struct{}

func (strixSummaryAlone) read(r *report) error {
	text, err := input.ReadAll(r.name, r.text, input.MaxRecord)
	if err != nil {
		return err
	}
	if document := parseMarkdown(r.name, text); len(document.findingHeadings()) > 0 {
		document.addTo(r, markdown{})
	} else {
		r.doubt(0, "Strix's summary has no list of vulnerabilities beside it, which counts as nothing found: if it describes some, use assay convert-report")
	}
	return nil
}
