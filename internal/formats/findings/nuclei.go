package findings

import (
	"cmp"

	"assay/internal/input"
)

// nuclei is the output of Nuclei's -jsonl or -json-export. Its keys were camelCase, then kebab-case,
// which input.SameKey does not tell apart.
type nuclei struct{}

func (nuclei) name() string { return "Nuclei" }

func (nuclei) recognizes(s *sample) bool { return isNucleiEvent(s.keys) }

func isNucleiEvent(keys []string) bool {
	return input.HasKey(keys, "template-id") && input.HasKey(keys, "info", "matched-at", "matched", "host", "error") ||
		input.HasKey(keys, "template") && input.HasKey(keys, "matched-at", "matched") ||
		input.HasKey(keys, "template") && input.HasKey(keys, "input") && input.HasKey(keys, "error") // its error log
}

func (nuclei) read(r *report) error {
	answered, firstError := 0, ""
	matches := func(yield func(*input.Record, error) bool) {
		// With -matcher-status, Nuclei also lists the templates that did not match or could not run.
		for record, err := range input.Records(r.name, r.text) {
			switch {
			case err != nil || isNucleiMatch(record):
				answered++
				if !yield(record, err) {
					return
				}
			case record.Peek("error").Blank():
				answered++
			default:
				firstError = cmp.Or(firstError, record.Text("error"))
				r.leftOut(record.Line, "a template could not run", record.Text("error"))
			}
		}
	}
	r.addRecords(matches, fromNuclei)
	if firstError != "" && answered == 0 {
		r.brokeDown(0, "no template could run", firstError)
	}
	return nil
}

func isNucleiMatch(record *input.Record) bool {
	if matched, _ := record.Peek("matcher-status").Bool(); matched != nil {
		return *matched
	}
	return record.Peek("error").Blank()
}

func fromNuclei(record *input.Record) Finding {
	info := record // the first versions had no info object
	if fields := record.Value("info").Fields(); fields != nil {
		info = &input.Record{Fields: fields}
	}
	classification := info.Value("classification").Record()
	template, place := record.Word("template-id", "template"), record.Word("matched-at", "matched", "url", "host", "path")
	finding := Finding{
		Line:        record.Line,
		Title:       cmp.Or(info.Word("name"), template),
		Description: paragraphs(info.Text("description"), info.Text("impact")),
		Steps:       excerpt(record.Text("curl-command", "request")),
		Severity:    info.Value("severity").Keyword(),
		CWEs:        classification.Value("cwe-id").CWEs(),
		Timestamp:   record.Time("timestamp"),
		Locations:   []Location{atURL(place)},
	}
	if record.Word("type") == "file" {
		finding.Locations = nil
		for _, value := range record.Value("matched-line").List() {
			line, _, _ := value.Lines()
			finding.Locations = append(finding.Locations, inFile(place, line))
		}
		if finding.Locations == nil {
			finding.Locations = []Location{inFile(place, 0)}
		}
	}
	score := classification.Number("cvss-score")
	return finding.finish(number("score", score), text("evidence", excerpt(record.Text("extracted-results"))), metadata(
		text("tool", "Nuclei"),
		text("rule", template),
		text("matcher", record.Word("matcher-name", "extractor-name")),
		kept("tags", info.Value("tags")),
		kept("cve", classification.Value("cve-id")),
		kept("references", info.Value("reference")),
		kept("remediation", info.Value("remediation")),
	))
}
