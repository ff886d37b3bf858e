package findings

import (
	"strings"

	"assay/schema"
)

// Row returns the finding as a row of the findings table.
func (f Finding) Row(key schema.FindingKey) schema.Finding {
	row := schema.Finding{
		FindingKey: key, Title: f.Title, Description: f.Description, Steps: f.Steps,
		Severity: f.Severity, CWEs: strings.Join(f.CWEs, ","), Timestamp: f.Timestamp, Extra: f.Extra,
	}
	row.CWE, _, _ = strings.Cut(row.CWEs, ",")
	return row
}

// AppendRow appends a row of the findings table as a line of findings_parsed.jsonl: the whole
// finding with its id, its target and its subset, and then the further fields.
func AppendRow(line []byte, row schema.Finding, further ...Field) []byte {
	f := Finding{Title: row.Title, Description: row.Description, Steps: row.Steps, Severity: row.Severity, Timestamp: row.Timestamp, Extra: row.Extra}
	if row.CWEs != "" {
		f.CWEs = strings.Split(row.CWEs, ",")
	}
	return f.AppendLine(line, append([]Field{{"uuid", row.FindingID}, {"target_id", row.Target}, {"subset_name", row.Subset}}, further...)...)
}
