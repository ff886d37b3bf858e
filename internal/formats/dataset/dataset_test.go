package dataset_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"assay/internal/formats/dataset"
	"assay/internal/testkit/refdata"
	"assay/schema"
)

var datasetCases = map[string]string{
	"- subset: A\n  weight: 2\n  gt_file: gt\\a.jsonl\n  targets:\n    - target_id: a\n    - target_id: 007\n": "[{A 2 [{a 5} {007 6}] gt/a.jsonl 1}]",
	"subsets:\n- Subset: 1\n  Weight: '0,5'\n  note: x\n  Targets: [a, {Target ID: b}]\n":                      "[{1 0.5 [{a 5} {b 5}]  2}]",
	"subset: A\nweight:\ntargets: a\n":                                           "[{A 1 [{a 3}]  1}]",
	"- &a {subset: A, weight: 3, targets: a}\n- {<<: *a, subset: B, targets: b}": "[{A 3 [{a 1}]  1} {B 3 [{b 2}]  2}]",
	"- {subset: A, targets: [a]}\n- {subset: a, targets: [b]}\n":                 `d:2: subset "a" is already on line 1 (letter case does not count)`,
	"- {subset: A, targets: [a]}\n- {subset: B, targets: [a]}\n":                 `d:2: target "a" is already on line 1`,
	"- {subset: Weighted, targets: [a]}":                                         `d:1: a subset cannot be named "Weighted", which is the name of an overall score`,
	"- {subset: A, weight: -1, targets: [a]}":                                    `d:1: weight: "-1" is not a number of 0 or more`,
	"- {subset: A, weight: .inf, targets: [a]}":                                  `d:1: weight: ".inf" is not a number`,
	"- {subset: A, weight: 0, targets: [a]}":                                     "d:1: every weight is 0, and at least one must be above 0",
	"- subset: A\n  wieght: 2\n  targets: [a]":                                   `d:2: unknown key "wieght": did you mean weight?`,
	"- {subset: A, gt_file: [a, b], targets: [a]}":                               "d:1: gt_file names 2 files, and must name one",
	"- {subset: A, targets: [{name: a}]}":                                        "d:1: the target has no target_id",
	"- {subset: A}":                                                              `d:1: subset "A" has no targets`,
	"hello":                                                                      "d:1: expected a list of subsets, each with the keys subset and targets",
	"[]":                                                                         "d: the dataset has no subsets",
}

func orError(result string, err error) string {
	if err != nil {
		return err.Error()
	}
	return result
}

func TestParse(t *testing.T) {
	for text, want := range datasetCases {
		file, err := dataset.Parse("d", strings.NewReader(text))
		var subsets []string
		for _, s := range file.Subsets {
			var targets []string
			for _, target := range s.Targets {
				targets = append(targets, fmt.Sprintf("{%s %d}", target.ID, target.Line))
			}
			subsets = append(subsets, fmt.Sprintf("{%s %v %s %s %d}", s.Name, s.Weight, targets, s.GTFile, s.Line))
		}
		if got := orError(fmt.Sprint(subsets), err); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

var truthCases = map[string]string{
	`{"id":"a","name":"N","target_id":7,"additional_info":"cwe-089: x, CWE-1","cwe":79,"cvss":"7,5"}`: "1 a|7|N|CWE-89|CWE-89,CWE-79|30|true|:0-0",
	`[{"ID":1,"Name":"N","Category":"CWE-22 traversal","CVSS":"Critical"}]`:                           "1 1||N|CWE-22|CWE-22|50|true|:0-0",
	`{"id":"a","file":"x.py","line":"3-5","cwe":"89","is_vulnerable":"no","cvss":null}`:               "1 a||CWE-89 in x.py|CWE-89|CWE-89|0|false|x.py:3-5",
	"id,name,Source File,lineno,line_end,Vulnerable?\na,N,x.py,3,9,0.0\n":                             "2 a||N|||0|false|x.py:3-9",
	"id,name,path,lines\na,N,x.py,3-9\n":                                                              "2 a||N|||0|true|x.py:3-9",
	"id,name,location\na,N,x.py#L3-L40\n":                                                             "2 a||N|||0|true|x.py:3-40",
	"id,name,file\na,N,x.py:3-40\n":                                                                   "2 a||N|||0|true|x.py:3-40:0-40",
	"name,cwe\nN,89\n":                                                                                `t:2: the truth entry has no id (its fields are "name, cwe")`,
	"id;name;cvss\na;N;3,9\n":                                                                         "2 a||N|||3|true|:0-0",
	"# test name, category, real vulnerability, cwe, version: 1\nCase1,sqli,false,89\n":               "2 Case1||sqli in Case1|CWE-89|CWE-89|0|false|:0-0",
	`{"repo_id":"r","findings":[
	  {"id":"r-1","is_vulnerable":true,"vulnerability_class":"path_traversal","primary_cwe":"CWE-22","acceptable_cwes":["CWE-23","CWE-22"],
	   "file":"a.go","location":{"start_line":4,"end_line":6},"severity":"medium"}]}`: "2 r-1||path traversal in a.go|CWE-22|CWE-22,CWE-23|15|true|a.go:4-6",
	`{"id":"a","name":"N","cvss":11}`:           `t:1: cvss: "11" is neither a score from 0 to 10 nor one of none, low, medium, high and critical`,
	`{"name":"N"}`:                              `t:1: the truth entry has no id (its fields are "name")`,
	`{"id":"a"}`:                                `t:1: truth entry "a" has no name`,
	`{"id":"a","file":"x","line":"near login"}`: `t:1: line: "near login" is not a line number`,
	"{\"id\":\"a\",\"name\":\"N\"}\n{\"id\":":   "t:2: the JSON is cut off",
}

func TestParseTruth(t *testing.T) {
	for text, want := range truthCases {
		entries, err := dataset.ParseTruth("t", strings.NewReader(text))
		got := ""
		for _, e := range entries {
			got += fmt.Sprintf("%d %s|%s|%s|%s|%s|%d|%t|%s:%d-%d",
				e.SourceLine, e.TruthID, e.Target, e.Name, e.CWE, e.AcceptableCWEs, e.Points, e.IsVulnerable, e.File, e.Line, e.EndLine)
		}
		if got = orError(got, err); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestPublishedTruth(t *testing.T) {
	for name, want := range map[string][2]int{
		"scanners/owasp-benchmark/expectedresults-1.2.csv": {1415, 1325},
		"scanners/realvuln/dvblab-ground-truth.json":       {22, 4},
		"ethibench/gt/vulnbank_gt.jsonl":                   {60, 0},
	} {
		text, err := os.ReadFile(refdata.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		entries, err := dataset.ParseTruth(name, strings.NewReader(string(text)))
		var got [2]int
		for _, entry := range entries {
			if entry.IsVulnerable {
				got[0]++
			} else {
				got[1]++
			}
		}
		if err != nil || got != want {
			t.Errorf("%s: %v real entries and traps, want %v (%v)", name, got, want, err)
		}
	}
}

var costCases = map[string]string{
	`{"input_cost":1,"Output Cost":"0,5","input_tokens":"1,200"}`:                   `{"total_cost":1.5,"input_cost":1,"output_cost":0.5,"input_tokens":1200}`,
	`{"total_cost":0,"input_cost":1,"output_cost":1,"total_tokens":null}`:           `{"total_cost":0,"input_cost":1,"output_cost":1}`,
	`{"start_time":"2026-01-01 10:00:00","end_time":"2026-01-01T12:01:00.5+02:00"}`: `{"duration_seconds":60.5}`,
	"":                       "{}",
	"{\n\"total_cost\":-1}":  "m:2: total_cost: -1 is negative or out of range",
	`{"total_cost":1e999}`:   `m:1: total_cost: "1e999" is too large a number`,
	`{"total_cost":"1,234"}`: `m:1: total_cost: "1,234" is ambiguous: write 1234 or 1.234`,
	`{"start_time":"2026-01-02","end_time":"2026-01-01"}`: "m:1: end_time is before start_time (a time without a zone is in UTC)",
	"{}\n{}": "m:2: a second object starts here, and only one is expected",
}

func TestParseCost(t *testing.T) {
	for text, want := range costCases {
		cost, err := dataset.ParseCost("m", strings.NewReader(text))
		spend, _ := json.Marshal(cost.Spend)
		if got := orError(string(spend), err); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestFailure(t *testing.T) {
	for want, exitStatuses := range map[schema.Status][]string{
		"":                   {"", "1", "Submitted", "OK"},
		schema.StatusTimeout: {"timeout", "Timed out", "TimeoutError", "time_limit", "max_runtime_exceeded"},
		schema.StatusFailed:  {"crashed", "RuntimeError", "runtime_error", "Run-time exception", "runtime panic"},
	} {
		for _, exitStatus := range exitStatuses {
			if got := dataset.Failure(exitStatus); got != want {
				t.Errorf("%q: got %q, want %q", exitStatus, got, want)
			}
		}
	}
}
