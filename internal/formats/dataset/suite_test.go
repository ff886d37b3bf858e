package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/internal/formats/dataset"
)

func TestParseSuitesAndRules(t *testing.T) {
	const rules = "rank_by=f05 duplicates=false_positive failed_runs=miss"
	for text, want := range map[string]string{
		"subsets: [{subset: A, targets: a}]\nScoring: {Rank By: F0.5, duplicates: False-Positive}": rules + " []",
		"subset: A\ntargets: a\nscoring: {rank_by: f05_score, duplicates: false_positive}":         rules + " []",
		"subsets: [{subset: A, targets: a}]\nscoring: {rank_by: f1, failed_runs: miss}":            " []",
		"subsets: [{subset: A, targets: a}]\ntruth: see the wiki":                                  ` [s.yaml:2: nothing reads the key "truth"; the keys that are read there are subsets, scoring]`,
		"subsets: [{subset: A, targets: a}]\nscorign: {}":                                          `s.yaml:2: unknown key "scorign": did you mean scoring?`,
		"truth: t.csv\nscoring: {rank_by: f4}":                                                     `s.yaml:2: rank_by is one of f1, f05, f2, f3, recall, precision, not "f4"`,
		"truth: t.csv\nscoring: {duplicate: free}":                                                 `s.yaml:2: unknown key "duplicate": did you mean duplicates?`,
		`truth: .\gt\{Target}.csv`:                                                                 " [] s gt/{Target}.csv",
		"truth: t.csv\nreport: a/{target}.json":                                                    `s.yaml:2: unknown key "report": did you mean reports?`,
		"reports: a/{target}.json":                                                                 "s.yaml:1: the suite does not say where its truth lies: add the key truth",
		"truth: t/{run}.csv":                                                                       `s.yaml:1: truth: "{run}" is no placeholder here: use {target}`,
		"truth: ../t.csv":                                                                          "s.yaml:1: truth: expected a path inside the checkout, and relative to it",
		"truth: {target}":                                                                          "s.yaml:1: truth: expected one path; put a template that starts with { in quotes",
		"truth: t\nreports: r/{target}/{run}\ncosts: c/{target}":                                   "s.yaml:3: costs must have the same placeholders as reports, so that each cost file belongs to one report",
	} {
		file, err := dataset.Parse("s.yaml", strings.NewReader(text))
		got := fmt.Sprintf("%s %v", file.Scoring, file.Warnings)
		if file.Suite != nil {
			got += " " + file.Suite.Name + " " + file.Suite.Truth.Text
		}
		if got = orError(got, err); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestTemplates(t *testing.T) {
	for _, c := range [][3]string{
		{"{experiment}_{target}.json", "my_tool_web_app.json", "[web_app my_tool ] true"},
		{"{experiment}_{target}.json", "tool_other.json", "[other tool ] true"},
		{"{target}/{target}-{run}.json", "app/app-1.json", "[app  1] true"},
		{"{target}/{target}.json", "app/web_app.json", "[app  ] false"},
		{"*/a+b/{target}.json", "x/a+b/app.json", "[app  ] true"},
		{"{target}.json", "x/app.json", "[  ] false"},
	} {
		template, err := dataset.ParseTemplate(c[0], dataset.ByTarget, dataset.ByExperiment, dataset.ByRun)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(template.Knowing([]string{"app", "web_app"}).Match(c[1])); got != c[2] {
			t.Errorf("%s on %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestParseExperiment(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1.10\ndate: 2026-11-02\nseed: 007\ntools:\n- a\n- b\nnote:": "[{version 1.10 1} {date 2026-11-02 2} {seed 007 3} {tools [a, b] 4} {note  7}]",
		"# nothing yet":      "[]",
		"model: a\nModel: b": `e:2: the key "Model" is already on line 1`,
		"- a":                "e:1: expected keys with values, such as model: small",
	} {
		settings, err := dataset.ParseExperiment("e", strings.NewReader(text))
		if got := orError(fmt.Sprint(settings), err); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

// The scores are those of FIRST's calculators.
func TestCVSSVectors(t *testing.T) {
	for vector, want := range map[string]float64{
		"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H":                    9.8,
		"cvss:3.0/av:n/ac:l/pr:n/ui:r/s:c/c:l/i:l/a:n":                    6.1,
		"(AV:N/AC:L/Au:N/C:P/I:P/A:P)":                                    7.5,
		"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N": 9.3,
	} {
		for _, key := range []string{"cvss", "cvss_vector", "severity"} {
			entries, err := dataset.ParseTruth("t", strings.NewReader(fmt.Sprintf(`{"id": 1, "name": "N", %q: %q}`, key, vector)))
			if err != nil || entries[0].CVSS == nil || *entries[0].CVSS != want || entries[0].Unread != nil {
				t.Errorf("%s: %s gives %+v, %v; want %v", key, vector, entries, err, want)
			}
		}
	}
}
