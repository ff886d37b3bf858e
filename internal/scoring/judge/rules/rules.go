// Package rules judges by CWE and location, for truth that has them.
package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// Name is the judge's name.
const Name = "rules"

// lineTolerance is how far from an entry's lines a finding may point.
const lineTolerance = 10

// equivalents lists what tools report in place of a test case's CWE: its children, or the
// parent that has no other child in the OWASP Benchmark.
var equivalents = map[string][]string{
	"CWE-22":  {"CWE-23", "CWE-35", "CWE-36"},
	"CWE-78":  {"CWE-77"},
	"CWE-79":  {"CWE-80", "CWE-83"},
	"CWE-89":  {"CWE-564"},
	"CWE-327": {"CWE-326"},
	"CWE-328": {"CWE-327"},
	"CWE-330": {"CWE-338"},
}

// Judge is the rules judge.
type Judge struct{}

// Name implements judge.Judge.
func (Judge) Name() string { return Name }

// CanJudge reports whether an entry has a CWE and a place.
func CanJudge(e schema.TruthEntry) bool {
	return e.CWE != "" && (e.TestCase != "" || e.File != "" || e.URL != "")
}

// Decide implements judge.Judge. An entry that it cannot judge is undecided.
func (Judge) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	places := indexPlaces(c.Truth)
	answers := make([]judge.Answer, len(c.Questions))
	for i, q := range c.Questions {
		asked := func(entry int) bool {
			_, ok := slices.BinarySearch(q.Entries, entry)
			return ok
		}
		answer, cwes := &answers[i], strings.Split(q.Finding.CWEs, ",")
		for _, location := range q.Locations {
			for entry, place := range places.at(location) {
				cwe := sharedCWE(&c.Truth[entry], cwes)
				if cwe != "" && asked(entry) && !slices.ContainsFunc(answer.Matches, func(p judge.Pair) bool { return p.Entry == entry }) {
					answer.Matches = append(answer.Matches, judge.Pair{Entry: entry, Reason: fmt.Sprintf("%s at %s", cwe, place)})
				}
			}
		}
		for _, entry := range places.unplaced {
			if asked(entry) {
				answer.Undecided = append(answer.Undecided, judge.Pair{Entry: entry, Reason: "the truth entry lacks a CWE or a location"})
			}
		}
	}
	return answers, nil
}

// sharedCWE returns the first of a finding's CWEs that the entry accepts.
func sharedCWE(entry *schema.TruthEntry, cwes []string) string {
	accepted := append(strings.Split(entry.AcceptableCWEs, ","), entry.CWE)
	if entry.TestCase != "" {
		accepted = append(accepted, equivalents[entry.CWE]...)
	}
	for _, cwe := range cwes {
		if cwe != "" && slices.Contains(accepted, cwe) {
			return cwe
		}
	}
	return ""
}
