package input_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"assay/internal/input"
)

type settings struct {
	TargetID string   `json:"target_id" yaml:"target_id"`
	Weight   float64  `json:"weight"    yaml:"weight"`
	Runs     int      `json:"runs"      yaml:"runs"`
	Active   bool     `json:"active"    yaml:"active"`
	Tags     []string `json:"tags"      yaml:"tags"`
}

func show(value any, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(value)
}

var jsonCases = map[string]string{
	`{"target_id":"a: b","weight":1.5,"runs":3,"active":true,"tags":["x"],"other":1}`: "{a: b 1.5 3 true [x]}",
	`{" Target_ID ":7,"WEIGHT":"1,5","runs":3.0,"active":"Yes","tags":null}`:          "{7 1.5 3 true []}",
	"{\n\"weight\": \"heavy\"}": `f:2: "weight": "heavy" is not a number`,
	"{\n\n\"tags\": {}}":        `f:3: "tags": expected a list, found an object`,
	`{"runs":1.5}`:              `f:1: "runs": "1.5" is not a whole number`,
	"{}\n{}":                    "f:2: more text follows the JSON value",
	"{\n\"runs\":":              "f:2: the JSON is cut off",
	"":                          "f: the file is empty",
}

func TestDecodeJSON(t *testing.T) {
	checkDecoder(t, input.DecodeJSON, jsonCases)
}

func checkDecoder(t *testing.T, decode func(string, io.Reader, any) error, cases map[string]string) {
	for text, want := range cases {
		var got settings
		err := decode("f", strings.NewReader(text), &got)
		if show(got, err) != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, show(got, err), want)
		}
	}
}

var yamlCases = map[string]string{
	"target_id: a\nweight: 1.5\nruns: 3\nactive: true\ntags: [x]\n":               "{a 1.5 3 true [x]}",
	"\ufeff---\r\nTarget ID: 007\r\nWeight: 1,5\r\nruns: '3'\r\ntags: x\r\n---\n": "{007 1.5 3 false [x]}",
	"base: &b {Runs: 2}\n<<: *b\n":                                                "{ 0 2 false []}",
	"```yaml\nruns:\u00a02\nweight: 1\n```":                                       "{ 1 2 false []}",
	"\nweight: heavy":                                                             `f:2: expected a number, found "heavy"`,
	"runs: 1\nRuns: 2":                                                            `f:2: mapping key "runs" already defined at line 1`,
	"tags:\n\t- x":                                                                "f:2: invalid YAML: the line is indented with a tab: use spaces",
	"runs: 1\n---\nruns: 2":                                                       "f:2: a second YAML document starts here, and only one is expected",
	"tags: &a [*a]":                                                               "f:1: values are nested deeper than the limit of 200 levels",
	"# nothing\n":                                                                 "f: the file is empty",
}

func TestDecodeYAML(t *testing.T) {
	checkDecoder(t, input.DecodeYAML, yamlCases)
}
