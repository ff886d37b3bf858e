package findings

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/input"
)

// semgrep is the output of semgrep --json, which Opengrep writes too.
type semgrep struct{}

func (semgrep) name() string { return "Semgrep JSON" }

func (semgrep) recognizes(s *sample) bool {
	first := s.inner["results"]
	if len(first) > 0 {
		return input.HasKey(first, "check_id") && input.HasKey(first, "path", "extra")
	}
	hasOtherKeys := slices.ContainsFunc(s.keys, func(key string) bool { return key != "results" && key != "version" })
	return s.has("results") && !s.unfinished && (s.has("errors", "paths") || !hasOtherKeys)
}

func (semgrep) read(r *report) error {
	around := readEnvelope(r.head)
	if what, why := around.statusTrouble(); what != "" { // others write this format, and add a status
		r.brokeDown(0, what, why)
	}
	stream := input.NewStream(r.name, r.text)
	scanned, unread := 0, map[string]bool{}
	for stream.More() {
		for key := range stream.Members() {
			switch line := stream.Line(); {
			case input.SameKey(key, "results"):
				if stream.Kind() == 'n' {
					r.scannedNothing(line, "its results are null")
				}
				r.addRecords(stream.Records(), fromSemgrep)
				if r.stopped {
					return nil
				}
			case input.SameKey(key, "errors"):
				readSemgrepErrors(r, stream, unread)
			case input.SameKey(key, "paths") && stream.Kind() == '{':
				scanned += readSemgrepPaths(r, stream)
			case input.SameKey(key, "skipped_rules"):
				for range stream.Elements() {
					r.leftOut(line, "a rule was skipped", stream.Value().Get("rule_id").Word())
				}
			}
		}
	}
	if scanned > 0 && len(unread) >= scanned && r.found == 0 {
		r.scannedNothing(0, "each file gave an error")
	}
	return stream.Err()
}

// readSemgrepErrors adds to unread the files on which the scan gave up.
func readSemgrepErrors(r *report, stream *input.Stream, unread map[string]bool) {
	for line := range stream.Elements() {
		failure := stream.Value()
		kind, level, why := failure.Get("type").Text(), failure.Get("level").Keyword(), failure.Text()
		if failure.Kind() == '{' {
			why = cmp.Or(failure.Get("message").Text(), failure.Get("long_msg").Text(), failure.Get("short_msg").Text(), kind)
		}
		switch file := failure.Get("path").Word(); {
		case file != "":
			r.leftOut(line, input.Quote(file)+" was not scanned in full", why)
			if !strings.HasPrefix(kind, "PartialParsing") && failure.Get("rule_id").Blank() {
				unread[file] = true
			}
		case level == "error":
			r.failed(line, why)
		case level == "" || level == "fatal":
			r.brokeDown(line, "the tool met an error", why)
		default:
			r.leftOut(line, "the tool had trouble", why)
		}
	}
}

// harmlessSkips are the reasons to skip a file in which no rule could have found anything.
var harmlessSkips = []string{"always_skipped", "binary", "wrong_language", "irrelevant_rule"}

func readSemgrepPaths(r *report, stream *input.Stream) (scanned int) {
	for key := range stream.Members() {
		switch line := stream.Line(); {
		case input.SameKey(key, "scanned"):
			for range stream.Elements() {
				scanned++
			}
			if scanned == 0 {
				r.scannedNothing(line, "its list of scanned paths is empty")
			}
		case input.SameKey(key, "skipped"):
			for line := range stream.Elements() {
				skipped := stream.Value()
				if reason := skipped.Get("reason").Word(); !slices.Contains(harmlessSkips, reason) {
					r.leftOut(line, input.Quote(cmp.Or(skipped.Get("path"), skipped).Word())+" was skipped", reason)
				}
			}
		}
	}
	return scanned
}

func fromSemgrep(record *input.Record) Finding {
	extra := record.Value("extra").Record()
	rule := extra.Value("metadata").Record()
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
