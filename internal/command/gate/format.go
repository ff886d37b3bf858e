package gate

import (
	"encoding/xml"
	"fmt"
	"strings"

	"assay/internal/render/markup"
)

// Headline is the verdict in one line.
func (v Verdict) Headline() string {
	checks := markup.Plural(len(v.Checks), "check")
	if v.Pass {
		return "Gate passed: no regression in " + checks
	}
	return fmt.Sprintf("Gate failed: %s in %s", markup.Plural(len(v.Regressions()), "regression"), checks)
}

// table lists the checks that have something to say.
func (v Verdict) table() *markup.Table {
	table := markup.NewTable("result", "command", "check", "detail")
	for _, check := range v.Checks {
		if !check.Pass {
			table.Add("FAIL", check.Command, check.Name, check.Detail)
		} else if check.Detail != "" {
			table.Add("ok", check.Command, check.Name, check.Detail)
		}
	}
	return table
}

func (v Verdict) remarks() []string {
	remarks := append([]string{}, v.Notes...)
	for _, cost := range v.Costs {
		remarks = append(remarks, "cost (never blocks) of "+cost)
	}
	return remarks
}

func (v Verdict) document() *markup.Document {
	var doc markup.Document
	doc.Heading(3, v.Headline())
	doc.Table(v.table())
	doc.List(v.remarks())
	return &doc
}

// Text returns the verdict for a terminal.
func (v Verdict) Text() string { return v.document().Compact() }

// Markdown returns the verdict for a pull request.
func (v Verdict) Markdown() string { return v.document().Markdown() }

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the verdict as a test report, with a case for each check.
func (v Verdict) JUnit() string {
	suite := junitSuite{Name: "assay gate", Tests: len(v.Checks), Failures: len(v.Regressions()), Output: strings.Join(v.remarks(), "\n")}
	for _, check := range v.Checks {
		test := junitCase{Class: check.Command, Name: check.Name}
		if !check.Pass {
			test.Failure = &junitFailure{Message: check.Detail, Text: check.Name + ": " + check.Detail}
		}
		suite.Cases = append(suite.Cases, test)
	}
	// Strings and numbers always encode.
	data, _ := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return xml.Header + string(data) + "\n"
}
