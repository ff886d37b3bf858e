package input_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"assay/internal/input"
)

// endless never ends, so a reader that stops has stopped at a limit. It counts what was taken.
type endless struct {
	pattern string
	taken   int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.pattern[(e.taken+i)%len(e.pattern)]
	}
	e.taken += len(p)
	return len(p), nil
}

func readRecords(r io.Reader) string { return outline(input.Records("f", r)) }
func readCSV(r io.Reader) string     { return outline(input.CSV("f", r, hasTitle)) }
func readJSON(r io.Reader) string    { return fmt.Sprint(input.DecodeJSON("f", r, new(settings))) }
func readYAML(r io.Reader) string    { return fmt.Sprint(input.DecodeYAML("f", r, new(settings))) }

// readXML lists the root's children as line:name=text.
func readXML(r io.Reader) string {
	var parts []string
	document := input.NewXML("f", r)
	for range document.Children() {
		for element := range document.Children() {
			parts = append(parts, fmt.Sprintf("%d:%s=%s", element.Line, element.Name, document.Text()))
		}
	}
	if document.Err() != nil {
		return document.Err().Error()
	}
	return strings.Join(parts, " ")
}

func TestEndlessInputIsRefused(t *testing.T) {
	for _, c := range []struct {
		read                 func(io.Reader) string
		start, pattern, want string
	}{
		{readRecords, `{"title":"`, "a", "stop f:1: a record is larger than the limit of 32 MiB"},
		{readRecords, "", "a", "stop f:1: a record is larger than the limit of 32 MiB"},
		{readRecords, `{"a":`, "[", "stop f:1: values are nested deeper than the limit of 200 levels"},
		{readRecords, "", "{\"a\":\n", "stop f:1: values are nested deeper than the limit of 200 levels"},
		{readRecords, "{", `"a":1,`, "stop f:1: a record has more fields than the limit of 10000"},
		{readJSON, "", "[", "f:1: values are nested deeper than the limit of 200 levels"},
		{readCSV, "title\n\"", "a", "stop f:2: a record is larger than the limit of 32 MiB"},
		{readCSV, "title,a\n", ",", "stop f:2: a record has more fields than the limit of 10000"},
		{readXML, "", "<a>", "f:1: values are nested deeper than the limit of 200 levels"},
		{readXML, "<a><b>", "a", "f:1: a record is larger than the limit of 32 MiB"},
		{readYAML, "", "- a\n", "f: the file is larger than the limit of 4 MiB"},
	} {
		t.Run(c.start+c.pattern, func(t *testing.T) {
			t.Parallel()
			source := &endless{pattern: c.pattern}
			if got := c.read(io.MultiReader(strings.NewReader(c.start), source)); got != c.want || source.taken > input.MaxRecord+1<<20 {
				t.Errorf("got %s after %d bytes, want %s", got, source.taken, c.want)
			}
		})
	}
}

func TestBombsAreRefused(t *testing.T) {
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		aliases += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	if got := readYAML(strings.NewReader(aliases)); got != "f:7: with its aliases expanded, the file has more values than the limit of 1000000" {
		t.Error(got)
	}
	if got := readYAML(strings.NewReader(strings.Repeat("a: 1\n", input.MaxFields+1))); got != "f:1: a record has more fields than the limit of 10000" {
		t.Error(got)
	}
	if got := readRecords(strings.NewReader(`{"a":[` + strings.Repeat("0,", input.MaxValues) + "0]}")); got != "stop f:1: a record has more values than the limit of 1000000" {
		t.Error(got)
	}
	packed := &endless{pattern: gzipped(strings.Repeat("{}\n", 1<<20))}
	if got := readRecords(packed); got != "stop f:1: the file unpacks to more than the limit of 400 times its size" {
		t.Errorf("%.200s", got)
	}
}

var xmlCases = map[string]string{
	"<!-- c -->\n<?xml version=\"1.1\" encoding=\"ISO-8859-1\"?>\n<r>\n<A>x&amp;&nbsp;\xe9</A><b><i>1</i><i>2</i></b></r>": "4:a=x&\u00a0é 4:b=1\n2",
	"<r><a><![CDATA[x\x00<y>]]>&#x1b;&#65;</a></r>":                       "1:a=x <y> A",
	"<!DOCTYPE r [<!ENTITY e SYSTEM \"secret.txt\">]>\n<r><a>&e;</a></r>": `f:2: the entity "&e;" is none of XML's own, and those that a file declares are never expanded`,
	"<r>\n<a>x":         "f:2: the XML is cut off",
	"<r>\n<a>x</b></r>": `f:2: invalid XML: "element <a> closed by </b>"`,
}

func TestXML(t *testing.T) {
	for text, want := range xmlCases {
		if got := readXML(strings.NewReader(text)); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", text, got, want)
		}
	}
}
