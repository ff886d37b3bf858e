// Package offline judges by text similarity. It needs no key and no network, and its verdicts are estimates.
package offline

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"assay/internal/judge"
)

// Version rises whenever the same texts could get another verdict.
const Version = 1

// Judge is the offline judge.
type Judge struct{}

// New returns the offline judge.
func New() judge.Judge { return Judge{} }

// Name implements judge.Judge.
func (Judge) Name() string { return "offline" }

// Decide implements judge.Judge.
func (Judge) Decide(ctx context.Context, c judge.Case) ([]judge.Answer, error) {
	postings := map[string][]int{}
	for i, e := range c.Truth {
		for _, w := range words(e.Name + " " + e.Category + " " + e.Description) {
			postings[w] = append(postings[w], i)
		}
	}
	weight := func(w string) float64 {
		return math.Pow(math.Log(1+float64(len(c.Truth))/float64(len(postings[w]))), 2)
	}
	totals := make([]float64, len(c.Truth))
	for i, e := range c.Truth {
		for _, w := range words(e.Name + " " + e.Category + " " + e.Description) {
			totals[i] += weight(w)
		}
	}
	answers := make([]judge.Answer, len(c.Questions))
	shared := make([]float64, len(c.Truth))
	for i, q := range c.Questions {
		clear(shared)
		for _, w := range words(q.Finding.Title + " " + q.Finding.Description) {
			for _, e := range postings[w] {
				shared[e] += weight(w) / totals[e]
			}
		}
		best := slices.Max(append(shared, 0.2))
		for _, e := range q.Entries {
			if c.Truth[e].IsVulnerable && shared[e] >= 0.85*best {
				answers[i].Matches = append(answers[i].Matches, judge.Pair{Entry: e, Reason: "similar wording"})
			}
		}
	}
	return answers, ctx.Err()
}

func words(text string) []string {
	list := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(list)
	return slices.Compact(list)
}
