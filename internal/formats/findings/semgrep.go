package findings

import (
	"strings"

	"assay/internal/input"
)

// semgrep is the output of semgrep --json, which Opengrep writes too.
type semgrep struct{}

func (semgrep) name() string { return "Semgrep JSON" }

func (semgrep) recognizes(s *sample) bool {
	first := s.inner["results"]
	return input.HasKey(first, "check_id") && input.HasKey(first, "path", "extra") ||
		s.holds("results") && len(first) == 0 && s.has("errors", "paths") && !s.unfinished
}

func (semgrep) read(r *report) error {
	stream := input.NewStream(r.name, r.text)
	for stream.More() {
		for key := range stream.Members() {
			switch {
			case input.SameKey(key, "results"):
				if r.addRecords(stream.Records(), fromSemgrep); r.stopped {
					return nil
				}
			case input.SameKey(key, "errors"):
				for line := range stream.Elements() {
					// An error with a path concerns that one file.
					if failure := stream.Value(); failure.Get("level").Word() == "error" && failure.Get("path").Blank() {
						r.failed(line, failure.Get("message").Text())
					}
				}
			}
		}
	}
	return stream.Err()
}

func fromSemgrep(record *input.Record) Finding {
	extra := &input.Record{Fields: record.Value("extra").Fields()}
	rule := &input.Record{Fields: extra.Value("metadata").Fields()}
	line, _, _ := record.Value("start").Get("line").Lines()
	code := extra.Text("lines")
	if code == "requires login" {
		code = ""
	}
	ignored := extra.Value("is_ignored")
	if ignored != "true" {
		ignored = ""
	}
	return Finding{
		Line:        record.Line,
		Title:       record.Word("check_id"),
		Description: extra.Text("message"),
		Severity:    severityOfLevel(extra.Value("severity").Keyword()),
		CWEs:        rule.Value("cwe").CWEs(),
		Locations:   []Location{inFile(record.Word("path"), line)},
	}.finish(text("evidence", excerpt(code)), metadata(
		text("tool", "Semgrep"),
		text("rule", record.Word("check_id")),
		text("confidence", strings.ToLower(rule.Word("confidence"))),
		kept("end_line", record.Value("end").Get("line")),
		kept("is_ignored", ignored),
		kept("vulnerability_class", rule.Value("vulnerability_class")),
		kept("owasp", rule.Value("owasp")),
		kept("references", rule.Value("references")),
	))
}

// severityOfLevel maps the levels of a compiler, which static analysers borrow, to bands.
func severityOfLevel(level string) string {
	switch level {
	case "error":
		return input.High.String()
	case "warning":
		return input.Medium.String()
	case "note", "info":
		return input.Low.String()
	case "none", "inventory", "experiment":
		return input.None.String()
	}
	return level
}
