package findings

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	prose := strings.Repeat(`The \"name\" parameter reaches the query unescaped.\n`, 20)
	for _, c := range []struct{ name, start, record, end string }{
		{"findings", "", `{"title":"SQL injection","description":"%s","steps":"1. Send a quote","severity":"high","cwe":"CWE-89","url":"/login","timestamp":"2026-04-22T17:16:12Z","metadata":{"b":1,"a":2}}` + "\n", ""},
		{"SARIF", `{"runs":[{"results":[`, `{"ruleId":"R","message":{"text":"%s"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.go"},"region":{"startLine":3}}}]},`, `],"tool":{"driver":{"rules":[{"id":"R"}]}}}]}`},
		{"ZAP", "<OWASPZAPReport>", "<alertitem><name>SQL injection</name><desc>%s</desc><instances><instance><uri>/login</uri></instance></instances></alertitem>", "</OWASPZAPReport>"},
	} {
		report := c.start + strings.Repeat(fmt.Sprintf(c.record, prose), 1000) + c.end
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(report)))
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range Read("f", strings.NewReader(report), nil) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
