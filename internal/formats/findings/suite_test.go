package findings

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/input"
	"assay/internal/testkit/refdata"
)

var update = flag.Bool("update", false, "rewrite testdata/want")

// fixture is a report in testdata. The binary ones were written by the programs that they are named after.
type fixture struct {
	name    string
	content []byte
	format  reader
}

func fixtures(t testing.TB) []fixture {
	paths, _ := filepath.Glob("testdata/*.*")
	var all []fixture
	for _, path := range paths {
		content := must(os.ReadFile(path))
		format, err := open(path, bytes.NewReader(content)).identify()
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, fixture{filepath.Base(path), content, format})
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) isBinary() bool { return f.format == parquetTable{} || f.format == arrowTable{} }

// TestEveryFormat is the contract that a format joins by having a fixture.
func TestEveryFormat(t *testing.T) {
	all := fixtures(t)
	for _, format := range formats {
		if !slices.ContainsFunc(all, func(f fixture) bool { return f.format == format }) {
			t.Errorf("no fixture is read as %s", format.name())
		}
	}
	for _, f := range all {
		t.Run(f.name, func(t *testing.T) {
			got := convert(f.name, bytes.NewReader(f.content))
			wantPath := filepath.Join("testdata", "want", f.name+".txt")
			if *update {
				if err := os.WriteFile(wantPath, []byte(got+"\n"), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(must(os.ReadFile(wantPath))); got+"\n" != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			for form, content := range f.otherForms() {
				if other := convert(f.name, struct{ io.Reader }{bytes.NewReader(content)}); other != got {
					t.Errorf("%s gives\n%s", form, other)
				}
			}
			for finding := range Read(f.name, bytes.NewReader(f.content), nil) {
				checkRoundTrip(t, finding)
			}
			for range Read(f.name, bytes.NewReader(f.content), nil) {
				break // a reader that goes on after this panics
			}
			f.checkCuts(t)
		})
	}
}

func (f fixture) otherForms() map[string][]byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(f.content)
	_ = w.Close()
	forms := map[string][]byte{"a pipe": f.content, "gzip": packed.Bytes()}
	if !f.isBinary() {
		forms["UTF-16"] = must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(f.content))
		forms["a byte-order mark and CRLF"] = append([]byte("\ufeff"), bytes.ReplaceAll(f.content, []byte("\n"), []byte("\r\n"))...)
	}
	return forms
}

// checkCuts holds that a report that is cut off is an error, unless what is left is a whole report:
// a file of lines that is cut between two, or in a last cell, or an Arrow stream that is cut between batches.
func (f fixture) checkCuts(t *testing.T) {
	for size := 1; size < len(bytes.TrimSpace(f.content)); size += 7 {
		kept, next := f.content[:size], f.content[size]
		switch filepath.Ext(f.name) {
		case ".md": // it has no end
			continue
		case ".jsonl":
			if next == '\n' || kept[size-1] == '\n' {
				continue
			}
		case ".csv":
			if rest, _, _ := bytes.Cut(f.content[size:], []byte("\n")); !bytes.Contains(rest, []byte(",")) || !bytes.Contains(kept[:size-1], []byte("\n")) || kept[size-1] == '\n' {
				continue
			}
		case ".arrows":
			if bytes.HasPrefix(f.content[size:], []byte(arrowStreamMagic)) {
				continue
			}
		}
		if got := "\n" + convert(f.name, bytes.NewReader(kept)); !strings.Contains(got, "\nstop ") && !strings.Contains(got, "\nskip ") {
			t.Errorf("cut to %d bytes, it gives no error:%s", size, got)
		}
	}
}

func checkRoundTrip(t *testing.T, finding Finding) {
	t.Helper()
	line := finding.AppendLine(nil)
	count := 0
	for back, err := range Read("findings.jsonl", bytes.NewReader(line), nil) {
		if back.Line = finding.Line; err != nil || !reflect.DeepEqual(back, finding) {
			t.Errorf("%s is read back with the error %v as\n%+v, not as\n%+v", line, err, back, finding)
		}
		count++
	}
	if count != 1 {
		t.Errorf("%s is read back as %d findings", line, count)
	}
}

func TestPublishedCounts(t *testing.T) {
	dir := refdata.Path(t, "scanners")
	sources := bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))))
	for source, err := range input.CSV("SOURCES.tsv", sources, func(cells []string) bool { return input.HasKey(cells, "records") }) {
		if err != nil {
			t.Fatal(err)
		}
		name, count := source.Word("file"), 0
		if strings.Contains(name, "expectedresults") || strings.Contains(name, "ground-truth") {
			continue
		}
		for finding, err := range Read(name, bytes.NewReader(must(os.ReadFile(filepath.Join(dir, name)))), nil) {
			if count++; err != nil || finding.Locations == nil && !strings.HasPrefix(name, "defectdojo") {
				t.Errorf("%s: %+v, %v", name, finding, err)
			}
			checkRoundTrip(t, finding)
		}
		if want := source.Word("records"); strconv.Itoa(count) != want {
			t.Errorf("%s has %d findings, want %s", name, count, want)
		}
	}
}

func TestReportsThatCannotBeScored(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":"1.0.0","runs":[{"results":[]}]}`:                              `stop f:1: SARIF version "1.0.0" cannot be read`,
		`{"version":"2.1.0","runs":null}`:                                          "stop f:1: the report says that the scan failed",
		`{"runs":[{"tool":{},"externalPropertyFileReferences":{"results":[{}]}}]}`: "stop f:1: the run keeps its results in other files",
		`{"runs":[{"results":[{"ruleId":"a","locations":7}]}]}`:                    `skip f:1: "locations": expected a list, found a number`,
		`{"errors":[{"level":"error","message":"no rules"}],"results":[]}`:         `stop f:1: the report says that the scan failed ("no rules")`,
		`{"title":"Scan","vulnerabilities":[{"title":"a"}]}`:                       `stop f: the file is JSON with its list under "vulnerabilities"`,
		`{"errors":[],"results":[{"test_id":"B1","filename":"a.py"}]}`:             "stop f: the file is JSON with the keys",
		`<issues format="6" by="lint"><issue id="a"/></issues>`:                    `stop f: the file is XML with the root "issues"`,
		"# Report\n\n| Title | Risk |\n|---|---|\n| XSS | High |\n":                `stop f: the file starts with "# Report"`,
	} {
		if got := convert("f", strings.NewReader(text)); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestFormatIsToldPastALongStart(t *testing.T) {
	long := `"` + strings.Repeat("x", 2*input.HeadSize) + `"`
	for _, text := range []string{
		`{"paths":{"scanned":[` + long + `]},"results":[{"check_id":"a","path":"b"}]}`,
		`{"errors":[],"results":[{"extra":{"lines":` + long + `},"check_id":"a"}]}`,
		`{"description":` + long + `,"title":"a"}`,
		`{"template-id":"cut` + "\n" + strings.Repeat(`{"template-id":"a","host":"b"}`+"\n", 5000),
	} {
		if got := convert("f", strings.NewReader(text)); !strings.Contains(got, `{"title":"a"`) {
			t.Errorf("%.40s gives %.200s", text, got)
		}
	}
}
