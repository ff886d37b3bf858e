package findings

import (
	"strconv"
	"strings"
	"time"

	"assay/internal/input"
)

// DefectDojo's generic formats are findings with a few more fields, which this file reads.

// dojoDate leaves the date among the other fields: its exports put the day or the month first, so it may be unreadable.
func dojoDate(record *input.Record) *time.Time {
	date, _ := record.Peek("date").Time()
	return date
}

// dojoStatus moves a record's status into its metadata. What was fixed or dismissed was still reported.
func dojoStatus(record *input.Record) input.Field {
	existing := record.Peek("metadata")
	if !record.Has("active", "is_mitigated", "mitigated") || !existing.Blank() && existing.Kind() != '{' {
		return input.Field{}
	}
	fields := existing.Fields()
	for _, key := range []string{
		"active", "verified", "false_p", "false_positive", "duplicate", "out_of_scope", "risk_accepted", "under_review",
		"is_mitigated", "mitigated", "mitigated_date",
	} {
		value := record.Value(key)
		if flag, _ := value.Bool(); flag != nil {
			value = input.Value(strconv.FormatBool(*flag))
		}
		fields = append(fields, kept(key, value))
	}
	return metadata(fields...)
}

// endpoint puts together the URL of an endpoint that is given in parts.
func endpoint(parts input.Value) input.Field {
	fields := parts.Record()
	part := func(before, key, after string) string {
		if word := strings.TrimPrefix(fields.Word(key), before); word != "" {
			return before + word + after
		}
		return ""
	}
	if fields.Word("host") == "" {
		return input.Field{}
	}
	return text("endpoint", part("", "protocol", "://")+fields.Word("host")+part(":", "port", "")+
		part("/", "path", "")+part("?", "query", "")+part("#", "fragment", ""))
}
