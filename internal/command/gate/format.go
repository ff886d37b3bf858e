package gate

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"assay/internal/render/markup"
	"assay/schema"
)

// Headline is the verdict in one line.
func (v Verdict) Headline() string {
	checks := markup.Plural(len(v.Checks), "check")
	headline := fmt.Sprintf("Gate failed: %s in %s", markup.Plural(len(v.Regressions()), "regression"), checks)
	if v.Pass {
		headline = "Gate passed: no regression in " + checks
	}
	if n := len(v.notesOf(warning)); n > 0 {
		headline += ", with " + markup.Plural(n, "warning")
	}
	return headline
}

// merged gives one check for a weighted rate and the unweighted one before it, where they say the same.
func merged(checks []Check) (rows []Check) {
	for _, check := range checks {
		twin := check
		twin.Name = strings.Replace(check.Name, schema.Weighted+" ", schema.Unweighted+" ", 1)
		if twin.Name == check.Name || !slices.Contains(rows, twin) {
			rows = append(rows, check)
			continue
		}
		rows[slices.Index(rows, twin)].Name = strings.Replace(check.Name, schema.Weighted+" ", "weighted and unweighted ", 1)
	}
	return rows
}

// checkTable lists the checks that have something to say.
func checkTable(checks []Check) *markup.Table {
	table := markup.NewTable("result", "command", "check", "detail")
	for _, check := range merged(checks) {
		if !check.Pass {
			table.Add("FAIL", check.Command, check.Name, check.Detail)
		} else if check.Detail != "" {
			table.Add("ok", check.Command, check.Name, check.Detail)
		}
	}
	return table
}

// changeTable has a line for each experiment: today's figures, and in brackets how they moved.
func changeTable(changes []Change) *markup.Table {
	rate := func(r WasNow) string {
		if r.Was == nil || r.Now == nil {
			return markup.Optional(markup.Percent, r.Now)
		}
		return fmt.Sprintf("%s (%s)", markup.Percent(*r.Now), markup.Points(r.rise()))
	}
	table := markup.NewTable("experiment", "F1", "recall", "precision", "cost of a run", "gained", "lost")
	for _, c := range changes {
		cost := markup.Optional(markup.Money, c.Cost.Now)
		if c.Cost.Was != nil {
			cost += " (was " + markup.Money(*c.Cost.Was) + ")"
		}
		row := []string{c.Experiment, rate(c.F1), rate(c.Recall), rate(c.Precision), cost, fmt.Sprint(len(c.Gained)), fmt.Sprint(len(c.Lost))}
		if c.Experiment == "" {
			table.Header, row = table.Header[1:], row[1:]
		}
		table.Add(row...)
	}
	return table
}

func (v Verdict) notesOf(kind noteKind) []string {
	return slices.DeleteFunc(slices.Clone(v.Notes), func(note string) bool { return v.kinds[note] != kind })
}

func (v Verdict) costLines() (lines []string) {
	prefix := "cost (never blocks) of "
	if v.Changes != nil {
		prefix = "cost of "
	}
	for _, cost := range v.Costs {
		lines = append(lines, prefix+cost)
	}
	return lines
}

func (v Verdict) remarks() []string {
	return slices.Concat(v.costLines(), v.notesOf(plain), v.notesOf(warning))
}

// Text returns the verdict for a terminal, below the entries that came and went, which may be many.
func (v Verdict) Text() string {
	var entries, checks, rest markup.Document
	entries.List(v.notesOf(detail))
	checks.Heading(3, v.Headline())
	checks.Table(checkTable(v.Checks))
	rest.Table(changeTable(v.Changes))
	rest.List(v.remarks())
	if v.Changes == nil {
		return checks.Compact() + rest.Compact()
	}
	return strings.TrimPrefix(entries.Compact()+"\n"+checks.Compact()+"\n"+rest.Compact(), "\n")
}

// Markdown returns the verdict as a comment on a pull request. What does not fit a screen is folded.
func (v Verdict) Markdown() string {
	const shown = 5
	var doc markup.Document
	doc.Heading(3, v.Headline())
	warnings, notes := v.notesOf(warning), slices.Concat(v.notesOf(plain), v.costLines())
	for _, text := range first(warnings, shown-2) {
		doc.Quote(text)
	}
	doc.Table(checkTable(first(v.Regressions(), shown)))
	worstFirst := slices.SortedStableFunc(slices.Values(v.Changes), func(a, b Change) int { return cmp.Compare(a.F1.rise(), b.F1.rise()) })
	doc.Table(changeTable(first(worstFirst, shown)))
	doc.List(first(notes, shown-1))

	passed := slices.DeleteFunc(slices.Clone(v.Checks), func(c Check) bool { return !c.Pass })
	if checks := checkTable(slices.Concat(v.Regressions(), passed)); len(checks.Rows) > len(merged(first(v.Regressions(), shown))) {
		foldTable(&doc, "Checks", checks)
	}
	if len(v.Changes) > shown {
		foldTable(&doc, "All experiments", changeTable(v.Changes))
	}
	foldList(&doc, "Entries that came and went", v.notesOf(detail))
	foldList(&doc, "More warnings and notes", slices.Concat(warnings[min(len(warnings), shown-2):], notes[min(len(notes), shown-1):]))
	return doc.Markdown()
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// fitting returns as many items as a folded part has room for: GitHub refuses a comment of over 65,536 characters.
func fitting[T any](items []T, size func(T) int) (kept []T, rest string) {
	room := 12_000
	for i, item := range items {
		if room -= size(item); room < 0 {
			return items[:i], fmt.Sprintf("And %d more, which the gate prints without --format.", len(items)-i)
		}
	}
	return items, ""
}

func foldTable(doc *markup.Document, title string, table *markup.Table) {
	var body markup.Document
	line := len(table.Markdown()) / (len(table.Rows) + 2) // cells are padded, so all lines are as long
	rows, rest := fitting(table.Rows, func([]string) int { return line })
	if body.Table(&markup.Table{Header: table.Header, Rows: rows}); rest != "" {
		body.Paragraph(rest)
	}
	doc.Details(fmt.Sprintf("%s (%d)", title, len(table.Rows)), &body)
}

func foldList(doc *markup.Document, title string, items []string) {
	if len(items) == 0 {
		return
	}
	var body markup.Document
	kept, rest := fitting(items, func(item string) int { return len(markup.Markdown(item)) + len("- \n") })
	if body.List(kept); rest != "" {
		body.Paragraph(rest)
	}
	doc.Details(fmt.Sprintf("%s (%d)", title, len(items)), &body)
}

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
	suite := junitSuite{Name: "assay gate", Tests: len(v.Checks), Failures: len(v.Regressions()), Output: strings.Join(slices.Concat(v.notesOf(detail), v.remarks()), "\n")}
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
