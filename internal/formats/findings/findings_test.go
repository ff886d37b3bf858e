package findings

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// convert returns a file as findings.jsonl, with its warnings and errors as lines among the findings.
func convert(name string, r io.Reader) string {
	var out []byte
	warn := func(doubt *fault.Input) { out = append(out, "warn "+doubt.Error()+"\n"...) }
	for finding, err := range Read(name, r, warn) {
		switch {
		case err == nil:
			out = finding.AppendLine(out)
		case input.Skippable(err):
			out = append(out, "skip "+err.Error()+"\n"...)
		default:
			out = append(out, "stop "+err.Error()+"\n"...)
		}
	}
	return strings.TrimSuffix(string(out), "\n")
}

func TestFormsOfOneFinding(t *testing.T) {
	const want = `{"title":"SQLi","description":"d","severity":"high","cwe":"CWE-89","steps":"a\nb","timestamp":"2026-04-22T17:16:12Z","score":7.5,"url":"/x"}`
	const titleRow = "\nwarn f:1: passed over as no part of the table: \"Title Scan of 22 April\""
	for _, text := range []string{
		want,
		`{" Title ":"SQLi ","DESCRIPTION":"d","Severity":"High","CWE":89,"steps":["a","b"],"timestamp":"2026-04-22 17:16:12","Score":"7,5","URL":"/x","evidence":null}`,
		`[{"name":"SQLi","description":"d","severity":"high","cwe":["cwe-89: SQL injection"],"steps":"a\nb","timestamp":1776878172,"score":7.50,"url":"/x","uuid":""}]`,
		`{"tool":"t","findings":[` + want + `]}`,
		"Title;Scan of 22 April\n\nTitle;Description;Severity;CweId;Steps;Timestamp;Score;Url;Notes\nSQLi;d;HIGH;89;\"a\nb\";22.04.2026 17:16:12;7,5;/x;\n",
	} {
		if got := convert("f", strings.NewReader(text)); strings.TrimSuffix(got, titleRow) != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestFurtherFieldsReplaceOthers(t *testing.T) {
	finding := Finding{Title: "a", UUID: "own", Locations: []Location{{URL: "/x"}}, Extra: `{"run":1}`}
	const want = `{"title":"a","description":"","url":"/x","uuid":"new","run":"r"}` + "\n"
	if got := finding.AppendLine(nil, Field{"uuid", "new"}, Field{"run", "r"}); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestPick(t *testing.T) {
	const report = `[{"title":"a"}]`
	for want, files := range map[string]map[string]string{
		"findings.jsonl": {"findings.jsonl": "broken", "scan.json": report, "findings.jsonl.gz": ""},
		"a.json b.txt note:agent.log note:a.json":             {"a.json": report, "b.txt": "title,cwe\na,1\n", "a.json~": report, "agent.log": "started", "metrics.json": "{}"},
		"note:agent.log note:done":                            {"agent.log": "started", "done": "", ".DS_Store": "\x00", "metadata.json": report},
		"nuclei.jsonl":                                        {"nuclei.jsonl": ""},
		"scan.sarif: the file is empty":                       {"scan.sarif": ""},
		`scan.json: the file is JSON with the keys "matches"`: {"scan.json": `{"matches":[]}`},
	} {
		folder, names := fstest.MapFS{}, []string{}
		for name, text := range files {
			folder[name], names = &fstest.MapFile{Data: []byte(text)}, append(names, name)
		}
		var notes []*fault.Input
		reader := Reader{
			Open: func(name string) (io.ReadCloser, error) { return folder.Open(name) },
			Warn: func(note *fault.Input) { notes = append(notes, note) },
		}
		got, err := reader.Pick(names)
		for _, note := range notes {
			got = append(got, "note:"+note.File)
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), ", which")
			got = append(got, cause)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestValuesThatAreEasilyMisread(t *testing.T) {
	sarif := func(rule, result string) string {
		return `{"runs":[{"tool":{"driver":{"rules":[{"id":"r",` + rule + `}]}},"results":[{"ruleId":"r",` + result + `}]}]}`
	}
	const related = `"relationships":[{"target":{"id":"CWE-20"},"kinds":["superset"]},{"target":{"id":"CWE-89"},"kinds":["canFollow"]},{"target":{"id":"CWE-1"}}]`
	for report, want := range map[string]string{
		sarif(related, `"level":"note"`): `"cwe":"CWE-20",`,
		sarif(`"properties":{"security-severity":"9.8"}`, `"properties":{"security-severity":null}`): `"score":9.8`,
		sarif(`"name":"a"`, `"kind":"informational"},{"ruleId":"b"`):                                 `^{"title":"b"`,
		`<issues burpVersion="1"><issue><type>1049088</type><name>a</name></issue></issues>`:         `"cwe":"CWE-89"`,
		"title,cwe\na,[ 89 564]\n":                       `"cwe":["CWE-89","CWE-564"]`,
		"title,cwe\na,\"['89', '564']\"\n":               `"cwe":["CWE-89","CWE-564"]`,
		"|Title|Risk|\n|:--|--:|\n|a\\|b|High|\n":        `^{"title":"a|b","description":"","severity":"high"}`,
		"title,risk\na,low\nrisk,cwe,title\nhigh,79,b\n": `"low"}` + "\n" + `{"title":"b","description":"","severity":"high","cwe":"CWE-79"}`,
	} {
		if got := convert("f.csv", strings.NewReader(report)); !strings.Contains("^"+got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", report, got, want)
		}
	}
}
