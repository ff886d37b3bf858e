package gate

import (
	"encoding/xml"
	"slices"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"` // always 0, and Jenkins requires it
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
	notes := slices.Concat(v.notesOf(detail), v.remarks())
	suite := junitSuite{Name: "assay gate", Tests: len(v.Checks), Failures: len(v.Regressions()), Output: strings.Join(notes, "\n")}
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
