package findings

import (
	"bytes"
	"cmp"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// envelope is what stands round the findings in a JSON object, as far as the file's head shows.
type envelope struct {
	input.Record
	list  byte // the kind of value under "findings"; 0 if there is none
	alone bool // no other document follows
}

func readEnvelope(head []byte) (e envelope) {
	stream := input.NewStream("", bytes.NewReader(head))
	if !stream.More() || stream.Kind() != '{' {
		return e
	}
	for key := range stream.Members() {
		if input.SameKey(key, "findings") {
			e.list = stream.Kind()
		} else {
			e.Fields = append(e.Fields, input.Field{Key: key, Value: stream.Value()})
		}
	}
	e.alone = !stream.More()
	return e
}

var unfinished = lazy.Regexp(`^(?:fail|err|fatal|crash|abort|cancel|interrupt|kill|stop|time.?out|timed|incomplete|partial|running|pending|queued|skip|in.progress)|[-_ ](?:failed|error)$`)

// trouble returns the sign, in words common to many tools, that a scan did not do its work. It is "" if there is none.
func (e *envelope) trouble() (what, why string) {
	why = cmp.Or(unlessEmpty(e.Peek("error", "error_message", "failure")).Text(), unlessEmpty(e.Peek("errors")).Text())
	if why != "" && why != "false" && why != "0" {
		return "the scan went wrong", why
	}
	return e.statusTrouble()
}

// statusTrouble is trouble less the errors, for a format whose own reader weighs those.
func (e *envelope) statusTrouble() (what, why string) {
	for _, part := range []string{"", "scan", "run", "summary", "stats", "meta", "metadata"} {
		fields := e.Fields
		if part != "" {
			fields = e.Peek(part).Fields()
		}
		for _, field := range fields {
			is := func(keys ...string) bool { return input.HasKey(keys, field.Key) }
			switch value := field.Value; {
			case is("status", "state", "scan_status", "exit_status") && unfinished().MatchString(value.Keyword()):
				return "the scan did not finish", value.Word()
			case is("success", "successful", "completed", "ok") && value.Keyword() == "false",
				is("failed", "timed_out", "aborted") && value.Keyword() == "true":
				return "the scan went wrong", field.Key + ": " + value.Word()
			case is("files_scanned", "scanned_files", "files_analyzed", "files_reviewed") && (value == "0" || value == "[]"):
				return "nothing was scanned", field.Key + ": " + string(value)
			}
		}
	}
	return "", ""
}
