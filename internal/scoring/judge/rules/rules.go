// Package rules judges by CWE and location, for truth that has them.
package rules

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/schema"
)

// Name is the judge's name.
const Name = "rules"

// Judge is the rules judge.
type Judge struct {
	// Report is all the findings of the run and target, where a case asks about only some.
	// Together their paths show where the tool had the checkout.
	Report []judge.Question
}

// Name implements judge.Judge.
func (Judge) Name() string { return Name }

// CanJudge reports whether an entry has a CWE and a place.
func CanJudge(e schema.TruthEntry) bool {
	file, _ := input.FileAndLines(e.File)
	return e.CWE != "" && (e.TestCase != "" || file != "" || input.URL(e.URL) != "")
}

// ReadsExtra reports whether the judge needs the findings' Extra for these entries: for the tool, and a logical location.
func ReadsExtra(truth []schema.TruthEntry) bool {
	return slices.ContainsFunc(truth, func(e schema.TruthEntry) bool { return e.TestCase != "" })
}

// Decide implements judge.Judge. An entry that it cannot judge is undecided.
func (j Judge) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	if j.Report == nil {
		j.Report = c.Questions
	}
	places := indexPlaces(c.Truth, j.Report)
	answers := make([]judge.Answer, len(c.Questions))
	matchedBy := make([]int, len(c.Truth)) // by entry: the last question that matched it, from 1
	for i, q := range c.Questions {
		answer := &answers[i]
		cwes, tool := strings.Split(q.Finding.CWEs, ","), toolOf(input.Value(q.Finding.Extra))
		for entry, place := range places.of(q) {
			if cwe := sharedCWE(&c.Truth[entry], cwes, tool); cwe != "" && matchedBy[entry] != i+1 && holds(q.Entries, entry) {
				matchedBy[entry] = i + 1
				answer.Matches = append(answer.Matches, judge.Pair{Entry: entry, Reason: fmt.Sprintf("%s at %s", cwe, place)})
			}
		}
		few, many := places.unplaced, q.Entries
		if len(few) > len(many) {
			few, many = many, few
		}
		for _, entry := range few {
			if holds(many, entry) {
				answer.Undecided = append(answer.Undecided, judge.Pair{Entry: entry, Reason: "the truth entry lacks a CWE or a location"})
			}
		}
	}
	return answers, nil
}

func holds(ascending []int, entry int) bool {
	_, ok := slices.BinarySearch(ascending, entry)
	return ok
}

// places finds a target's entries by where they are.
type places struct {
	testCases map[string][]int
	files     *files
	routes    routes
	unplaced  []int
}

func indexPlaces(truth []schema.TruthEntry, report []judge.Question) *places {
	p := &places{testCases: map[string][]int{}, files: newFiles()}
	for i, entry := range truth {
		switch {
		case !CanJudge(entry):
			p.unplaced = append(p.unplaced, i)
			continue
		case entry.TestCase != "":
			p.testCases[entry.TestCase] = append(p.testCases[entry.TestCase], i)
		case entry.File != "":
			p.files.add(i, &truth[i])
		}
		p.routes.add(i, entry.URL)
	}
	p.files.finish(report)
	return p
}

// of yields each entry at a finding's locations or in the function that it names, with the words for that place.
func (p *places) of(q judge.Question) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		goOn := true
		visit := func(entry int, place string) { goOn = goOn && yield(entry, place) }
		for _, at := range q.Locations {
			p.visitTestCases(at.File+" "+at.URL, visit)
			if file := p.files.find(at); file != nil {
				file.visitNear(at.Line, func(entry int) { visit(entry, strings.TrimSuffix(fmt.Sprintf("%s:%d", file.name, at.Line), ":0")) })
			} else if at.URL == "" && at.Line == 0 && strings.HasPrefix(at.File, "/") {
				p.routes.visit(at.File, visit) // "/login.php" reads as either
			}
			p.routes.visit(at.URL, visit)
		}
		p.visitTestCases(input.Value(q.Finding.Extra).Get("metadata", "logical_location").Word(), visit)
	}
}

func (p *places) visitTestCases(text string, visit func(entry int, place string)) {
	if len(p.testCases) == 0 {
		return
	}
	endsName := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	for name := range strings.FieldsFuncSeq(unescape(text), endsName) {
		for _, entry := range p.testCases[name] {
			visit(entry, name)
		}
	}
}
