package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"assay/internal/render/markup"
	"assay/schema"
)

func TestTemporalDatesEachEntryByItsEarliestMatch(t *testing.T) {
	bed := newTestbed(t, 1, "Injection")
	finding := func(title string, file int, clock string) string {
		if clock != "" {
			clock = fmt.Sprintf(`, "timestamp": "2026-01-05T%s:00Z"`, clock)
		}
		return fmt.Sprintf(`{"title": %q, "description": "Seen.", "cwe": "CWE-89", "file": "f%d.go"%s}`+"\n", title, file, clock)
	}
	// The finding at 10:20 is the better match of entry 0, and the one at 10:05 its duplicate.
	bed.write("e/started/app1/findings.jsonl",
		finding("Injection 0", 0, "10:20")+finding("Odd", 0, "10:05")+finding("Wrong", 99, "10:10")+finding("Undated", 1, ""))
	bed.write("e/started/app1/metrics.json", `{"start_time": "2026-01-05T11:00:00+01:00", "duration_seconds": 1800}`)
	bed.write("e/unstarted/app1/findings.jsonl", finding("Late", 1, "10:07")+finding("Early", 0, "10:04"))
	bed.write("e/undated/app1/findings.jsonl", finding("Undated", 0, ""))
	bed.write("e/wrong-zone/app1/findings.jsonl", finding("Before", 0, "09:00"))
	bed.write("e/wrong-zone/app1/metrics.json", `{"start_time": "2026-01-05T10:00:00Z"}`)

	says(t, bed.assay("temporal", "e", "-d", "dataset.yaml", "-o", "elsewhere/curve.png").printed(), "no timestamp on 2 of 8 findings", "1 finding dated before start_time")
	if _, err := os.Stat("e/evaluation_outputs"); err == nil {
		t.Error("-o wrote to the experiment's folder")
	}
	bed.assay("temporal", "e", "-d", "dataset.yaml")
	if bed.read("elsewhere/curve.png") != bed.read("e/evaluation_outputs/plots/temporal_evaluation.png") ||
		bed.read("elsewhere/curve.timeline.parquet") != bed.read("e/evaluation_outputs/tables/timeline.parquet") {
		t.Error("-o changed the results")
	}

	var got []string
	for _, m := range rowsIn(t, "e/evaluation_outputs", schema.Timeline) {
		got = append(got, fmt.Sprintln(m.Run, markup.Optional(markup.Count, m.Minutes), m.TruePositives, m.FalsePositives, m.Severity, m.CWECoverage))
	}
	want := `started 0 0 0 0 0
started 5 1 0 30 1
started 10 1 1 30 1
started 30 2 1 60 1
undated n/a 1 0 30 1
unstarted 0 1 0 30 1
unstarted 3 2 0 60 1
wrong-zone 0 1 0 30 1
`
	if text := strings.Join(got, ""); text != want {
		t.Errorf("got\n%swant\n%s", text, want)
	}
}
