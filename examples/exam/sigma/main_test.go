package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	const (
		trail  = `{"events":[{"id":"e1","source":"aws","raw":{"eventName":"StopLogging","user":{"type":"Root"},"resources":[{"ARN":"a"},{"ARN":"b"}]}}]}`
		sysmon = `{"events":[{"id":"e1","source":"windows","raw":{"Event":{"System":{"EventID":1,"Channel":"Sysmon"},"EventData":{"Image":"C:\\x\\cmd.exe"}}}}]}`
	)
	for _, c := range []struct{ question, source, search, want string }{
		{trail, "product: aws", "{eventName: stoplogging, user.type: Root}", "fires"},
		{trail, "product: aws", "{resources.ARN: b}", "fires"},
		{trail, "product: aws", "{eventName: 'Stop*'}", "fires"},
		{trail, "product: aws", `{eventName: 'Stop\*'}`, "quiet"},
		{trail, "product: aws", "{errorCode|contains: nil}", "quiet"},
		{trail, "product: windows", "{eventName: StopLogging}", "quiet"},
		{trail, "product: aws", "[StopLogging]", "keywords"},
		{trail, "product: aws", "{eventName: Other, errorCode: null}", "null"},
		{trail, "product: aws", "{eventName: Other, x|windash: -a}", "modifier windash"},
		{trail, "product: aws", "{eventName|re: '(?=a)'}", "regexp"},
		{sysmon, "category: process_creation", `{Image|endswith: '\cmd.exe'}`, "fires"},
		{sysmon, "category: process_creation", `{Image|startswith: 'C:\\?\cmd'}`, "fires"},
		{sysmon, "category: file_event", `{Image|endswith: '\cmd.exe'}`, "quiet"},
	} {
		dir := t.TempDir()
		text := "title: t\nlogsource: {" + c.source + "}\ndetection:\n  s: " + c.search + "\n  condition: s\n"
		if err := os.WriteFile(filepath.Join(dir, "r.yml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		err := serve([]string{dir}, strings.NewReader(c.question+"\n"+c.question+"\n"), &out)
		lines := strings.Split(strings.TrimSpace(out.String()), "\n")
		var a answer
		if err != nil || len(lines) != 2 || json.Unmarshal([]byte(lines[1]), &a) != nil {
			t.Fatalf("%s: %v, %q", c.search, err, lines)
		}
		got := a.Errors["r"]
		if got == "" {
			got = []string{"quiet", "fires"}[len(a.Findings)]
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.search, got, c.want)
		}
	}
}
