package input_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"iter"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"assay/internal/input"
)

// outline shows each record as line=title, and each error as it reads.
func outline(records iter.Seq2[*input.Record, error]) string {
	var parts []string
	for record, err := range records {
		if err == nil {
			title := record.Text("title")
			if err = record.Err(); err == nil {
				parts = append(parts, fmt.Sprintf("%d=%s", record.Line, title))
				continue
			}
		}
		if input.Skippable(err) {
			parts = append(parts, "skip "+err.Error())
		} else {
			parts = append(parts, "stop "+err.Error())
		}
	}
	return strings.Join(parts, " | ")
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const twoLines = "{\"title\":\"café\"}\n{\"title\":\"“b”\"}\n"

var recordCases = []struct{ name, text, want string }{
	{"lines", twoLines, "1=café | 2=“b”"},
	{"byte-order marks", "\ufeff" + strings.Replace(twoLines, "\n", "\n\ufeff", 1), "1=café | 2=“b”"},
	{"CRLF", strings.ReplaceAll(twoLines, "\n", "\r\n"), "1=café | 2=“b”"},
	{"CR", strings.ReplaceAll(twoLines, "\n", "\r"), "1=café | 2=“b”"},
	{"gzip", gzipped(twoLines), "1=café | 2=“b”"},
	{"Windows-1252", must(charmap.Windows1252.NewEncoder().String(twoLines)), "1=café | 2=“b”"},
	{"UTF-16", must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoLines)), "1=café | 2=“b”"},
	{"UTF-16 unmarked", must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(twoLines)), "1=café | 2=“b”"},
	{"empty", " \n\n", ""},
	{"blank lines", "\n\n{\"title\":\"a\"}\n \n{\" Title \":\"b\"}", "3=a | 5=b"},
	{"commas", "{\"title\":\"a\"},\n{\"title\":\"b\"},\n", "1=a | 2=b"},
	{"array", "[\n{\"title\":\"a\"},\n7,\n{\"title\":\"b\"}]", "2=a | skip f:3: expected a JSON object, found a number | 4=b"},
	{"wrapper", "{\"title\":\"report\",\n\"Findings\":[\n{\"title\":\"a\"}],\"n\":{\"a\":1}}", "3=a"},
	{"empty wrapper", `{"findings":[]}`, ""},
	{"list inside a record", "{\"title\":\"a\"}\n{\"title\":\"b\",\"findings\":[]}", "1=a | 2=b"},
	{"pretty", "{\n \"title\": \"a\"\n}\n{\n \"title\": \"b\"\n}", "1=a | 4=b"},
	{"cut last line", "{\"title\":\"a\"}\n{\"title\":\"b", "1=a | skip f:2: the JSON is cut off"},
	{"cut in a string", "{\"title\":\"a\n{\"title\":\"b\"}", "skip f:1: the JSON is cut off | 2=b"},
	{"cut before a value", "{\"title\":\n{\"title\":\"b\"}\n{\"title\":\"c\"}", "skip f:1: the JSON is cut off | 2=b | 3=c"},
	{"log line", "{\"title\":\"a\"}\n[INF] done\n{\"title\":\"b\"}", `1=a | skip f:2: expected a JSON object, found "[INF] done" | 3=b`},
	{"broken pretty", "{\n \"title\": a,\n \"b\": 1\n}\n{\n \"title\": \"b\"\n}", "skip f:2: invalid JSON: invalid character 'a' at start of value | 5=b"},
	{"broken wrapper", "{\n \"tool\": x,\n \"findings\": [{\"title\":\"a\"}]\n}", "stop f:2: invalid JSON: invalid character 'x' at start of value"},
	{"cut array", "[{\"title\":\"a\"},\n{\"title\":", "1=a | stop f:2: the JSON is cut off"},
	{"cut gzip", gzipped(twoLines)[:20], "stop f:1: the gzip file is cut off"},
	{"log line first", "[INF] start\n{\"title\":\"a\"}", `skip f:1: expected a JSON object, found "[INF] start" | 2=a`},
	{"as typed", "```json\n// note\n[{\"title\":\"// a,] NaN\\\\\", \"n\": NaN, }, // b\n# c\n{\"title\":\"b\",\"n\":-Infinity},\n]\n```", `3=// a,] NaN\ | 5=b`},
	{"record like a wrapper", "{\"title\":\"a\",\"findings\":[]}\n{\"title\":\"b\"}", "stop f:1: this object holds a list of records, and line 2 is a record by itself: use one form"},
	{"zeroed by a crash", "{\"title\":\"a\"}\n\x00\x00", `1=a | skip f:2: expected a JSON object, found "\x00\x00"`},
	{"curly quotes", `{“title”:"a"}`, "skip f:1: invalid JSON: invalid character '“'"},
	{"two titles", `{"title":"a","Title":"b"}`, `skip f:1: "title" and "Title" name the same field: keep one`},
	{"half a surrogate pair", `{"title":"a\ud83d"}`, "1=a\ufffd"},
}

func TestRecords(t *testing.T) {
	for _, c := range recordCases {
		t.Run(c.name, func(t *testing.T) {
			if got := outline(input.Records("f", strings.NewReader(c.text), "findings")); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if got := outline(input.Records("f", iotest.OneByteReader(strings.NewReader(c.text)), "findings")); got != c.want {
				t.Errorf("a byte at a time: got %s", got)
			}
		})
	}
}

func hasTitle(cells []string) bool { return input.HasKey(cells, "title") }

var csvCases = []struct{ name, text, want string }{
	{"commas", "id,title\n1,a\n2,\"b, \"\"c\"\"\nd\"\n3,e", "2=a | 3=b, \"c\"\nd | 5=e"},
	{"semicolons", "id; Title \r\n1,5;a,b\r\n;\r\n\r\n2; \"c\" \r\n", "2=a,b | 5=c"},
	{"tabs", "id\ttitle\n\ta\n", "2=a"},
	{"titles", "sep=;\n\"Scan, May\nTitle\n\nid;title\n1;a\nid;title\n2;b\n", "6=a | 8=b"},
	{"decorations", "```csv\ntitle,n\n---,---\na,1\n# note\nTotal,b\nTotal,1.5\n```", "4=a | 6=Total"},
	{"notes", "Title,May scan,\nDate,today,\nid,title,cwe\n1,title,3\n", "4=title"},
	{"one column", "title\na\nb", "2=a | 3=b"},
	{"bare quote", "title,id\n5\" disk,1\n", "2=5\" disk"},
	{"empty cells left out", "id,title,cwe\n1,a\n2,b", "2=a | 3=b"},
	{"cut off", "id,title,cwe\n1,a,2\n2,b", "2=a | skip f:3: the row has 2 of the header's 3 cells: it is cut off, or no part of the table"},
	{"too many cells", "id,title\n1,a,b\n2,c,,\n", "skip f:2: the row has 3 cells and the header 2: put quotes round a cell that holds ',' | 3=c"},
	{"open quote", "id,title\n1,\"a\n2,b\n", "stop f:2: a quoted cell never closes: the file is cut off, or a quote is missing"},
	{"lost quote", "id,title\n1,\"a\n2,\"b\"\n", `skip f:2: text follows a closing quote: write a quote inside a quoted cell as "" | 3=b`},
	{"no header", "a,b\n", "stop f: no row of the table is the expected header"},
}

func TestCSV(t *testing.T) {
	for _, c := range csvCases {
		t.Run(c.name, func(t *testing.T) {
			if got := outline(input.CSV("f", strings.NewReader(c.text), hasTitle)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
