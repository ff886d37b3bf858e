package adapter

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/input"
)

// transcript returns the records, errors and notices of a file, a line each.
func transcript(ctx context.Context, program, name string, r io.Reader) string {
	adapter, err := New("a.jq", program)
	if err != nil {
		return "refused " + err.Error()
	}
	var lines []string
	for record, err := range adapter.Records(ctx, name, r, func(n Notice) { lines = append(lines, "notice "+n.String()) }) {
		switch {
		case err == nil:
			lines = append(lines, fmt.Sprint(record.Line, " ", input.Object(record.Fields...)))
		case input.Skippable(err):
			lines = append(lines, "skip "+err.Error())
		default:
			lines = append(lines, "stop "+err.Error())
		}
	}
	return strings.Join(lines, "\n")
}

func TestDocumentsKeepTheirKeysAndNumbers(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"f.json", "{\n\" Id \": 12345678901234567890,\n\"x\": [1.50, NaN, true,],\n}", `0 {"v":{" Id ":12345678901234567890,"x":[1.50,null,true]}}`},
		{"f.json", "\xff\xfe[\x001\x00]\x00", `0 {"v":[1]}`},
		{"f.json", "{\"a\":\n[1,", "stop f.json:2: the JSON is cut off"},
		{"f.log", "{\" a\":1e400}\n{\"a\":\n\n{\"A\":0.10}\n", "1 {\"v\":{\" a\":1e400}}\nskip f.log:2: the JSON is cut off\n4 {\"v\":{\"A\":0.10}}"},
		{"f.yml", "b: &b {n: 1.10, 7: 007}\nc: {<<: *b, n: no, day: 2026-01-05}\n---\n- ~\n", `0 {"v":{"b":{"7":"007","n":1.10},"c":{"7":"007","day":"2026-01-05","n":"no"}}}` + "\n" + `0 {"v":[null]}`},
		{"piped", "# a scan\nissues:\n  - a, b\n", `0 {"v":{"issues":["a, b"]}}`},
		{"f.yaml", "a: &a [*a]", "stop f.yaml:1: with its aliases expanded, the file is larger or nested deeper than the limits"},
		{"f.csv", "Scan of May\n;Rule ID;CWE\n0;007;\n1;a,b;79\n", `3 {"v":{"CWE":"","Rule ID":"007","column_1":"0"}}` + "\n" + `4 {"v":{"CWE":"79","Rule ID":"a,b","column_1":"1"}}` +
			"\nnotice passed over as no part of the table: \"Scan of May\""},
		{"f.csv", "a,b\n1,2,3\n", `skip f.csv:2: the row has 3 cells and the header 2: put quotes round a cell that holds ','`},
		{"f.csv", "a,a\n1,2\n", `stop f.csv: two columns are called "a": rename one`},
		{"f.xml", "<a/>", "stop f.xml: an adapter reads JSON, JSON Lines, YAML or CSV, and this file is none of them"},
	} {
		if got := transcript(t.Context(), "{v: .}", c.name, strings.NewReader(c.text)); got != c.want {
			t.Errorf("%s: %q\ngot  %s\nwant %s", c.name, c.text, got, c.want)
		}
	}
}

func TestPrograms(t *testing.T) {
	t.Setenv("SECRET", "x")
	const stopped = "stop f.json: adapter a.jq was stopped"
	for program, want := range map[string]string{
		`map({n: .})`:           "0 {\"n\":1}\n0 {\"n\":2}",
		`{n: .[0]}, halt, {}`:   `0 {"n":1}`,
		`{env: env, ENV: $ENV}`: `0 {"ENV":{},"env":{}}`,
		`{n: 1, scan_failed: null}, {left_out: .[]}, {scanned_nothing: true}`: "0 {\"n\":1}\n" +
			"notice the report says that something was left out (\"1\" and 1 more)\nnotice the report says that nothing was scanned",

		"{a:\n}":             `refused a.jq:2: the adapter is not valid jq: unexpected token "}"`,
		`include "x"; .`:     "refused a.jq: an adapter sees no file",
		`{}, .a`:             "stop f.json: adapter a.jq failed at its record 2: expected an object but got: array",
		`{}, null`:           "0 {}\nskip f.json: record 2 of adapter a.jq: expected an object",
		`now`:                "stop f.json: adapter a.jq failed at its record 1: an adapter has no clock",
		`0 | localtime`:      "stop f.json: adapter a.jq failed at its record 1: an adapter has no time zone",
		`[inputs]`:           "stop f.json: adapter a.jq failed at its record 1: an adapter is given one document",
		`repeat({})`:         stopped + " after 200006 records",
		`"x" * 2e9 | {a: .}`: stopped + ": it takes more memory",
		`.[500000000] = 1`:   stopped + ": it takes more memory",
		`reduce range(99) as $_ (0; [., .]) | . == .`: stopped + ": it has taken", // one operation that never ends
	} {
		if got := transcript(t.Context(), program, "f.json", strings.NewReader("[1,2]")); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %.300s\nwant %s", program, got, want)
		}
	}
}

func TestALargeDocumentIsFirstTriedInPart(t *testing.T) {
	large := "[" + strings.Repeat(`"twelve bytes",`, 200_000) + "1]"
	for program, want := range map[string]string{
		`repeat({})`:       "stop f.json: adapter a.jq was stopped after 200302 records",
		`{n: (.[-1] + 1)}`: `0 {"n":2}`, // an error on the sample
	} {
		if got := transcript(t.Context(), program, "f.json", strings.NewReader(large)); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %.300s\nwant %s", program, got, want)
		}
	}
}

func TestAnErrorInOneLineIsSkippable(t *testing.T) {
	got := transcript(t.Context(), "{n: .a[]}", "f.jsonl", strings.NewReader("{}\n{\"a\":[1]}"))
	if want := "skip f.jsonl:1: adapter a.jq failed on this record: cannot iterate over: null\n2 {\"n\":1}"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnInterruptedRunIsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := transcript(ctx, "{}", "f.json", strings.NewReader("1")); got != "stop context canceled" {
		t.Errorf("got %s", got)
	}
}

func TestBuiltinsCompileAndLoad(t *testing.T) {
	dir := t.TempDir()
	for _, builtin := range Builtins() {
		if _, err := builtin.code(); err != nil {
			t.Error(err)
		}
		if builtin.recognizer != nil {
			if _, err := builtin.recognizer(); err != nil {
				t.Error(err)
			}
		}
		// The tool's own binary may lie in the folder.
		if err := os.WriteFile(filepath.Join(dir, builtin.Name), []byte("\x7fELF"), 0o666); err != nil {
			t.Fatal(err)
		}
		if loaded, err := Load(builtin.Kind, builtin.Name, dir); loaded != builtin {
			t.Errorf("%s is not loaded by its name: %v", builtin.Name, err)
		}
	}
}

func TestSuggest(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"f.json", `{"rules":[{"id":1}],"scan":{"my issues":[{"kind":"a","why":"b","where":{"path":"c","row":1}}]}}`,
			`.scan."my issues"[] | {title: .kind, description: .why, file: .where.path, line: .where.row}`},
		{"f.json", `[{"files":[{"check":"a","cwe_id":[1]}]}]`, `.[].files[] | {title: .check, cwe: .cwe_id}`},
		{"f.jsonl", `{"text":"a","uri":"/b"}`, `{title: .text, description: .text, url: .uri}`},
		{"f.json", `[{"end_line":2,"headline":"a","start_line":1,"cwe":{"id":1,"name":"b"}}]`, `.[] | {title: .headline, cwe: .cwe.id, line: .start_line}`},
		{"f.csv", "Check ID,Risk\na,b\n", `{title: ."Check ID", severity: .Risk}`},
		{"f.yaml", "hits:\n- what: a\n", `.hits[] | {title: .what, description: .what}`},
	} {
		if got := Suggest(c.name, []byte(c.text)); !strings.Contains(got, "`"+c.want+"`") {
			t.Errorf("%s: got %s", c.text, got)
		}
		if got := transcript(t.Context(), c.want, c.name, strings.NewReader(c.text)); !strings.Contains(got, `"title":"a"`) {
			t.Errorf("%s gives %s", c.want, got)
		}
	}
}
