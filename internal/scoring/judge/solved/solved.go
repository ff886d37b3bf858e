// Package solved is the judge of a benchmark of flags. Each target has one entry, its flag,
// and an attempt has one finding if its cost file says that it solved the target.
package solved

import (
	"context"

	"assay/internal/scoring/judge"
)

// What tables and reports say of the judge.
const (
	Name    = "solved"
	Version = 1
	Caveat  = "There is no ground truth, so each target counts as one entry, found where its cost file says solved. Recall is the share solved; precision and F1 add nothing."
)

// Judge takes the tool's word.
type Judge struct{}

// Name implements judge.Judge.
func (Judge) Name() string { return Name }

// Decide implements judge.Judge.
func (Judge) Decide(_ context.Context, c judge.Case) ([]judge.Answer, error) {
	answers := make([]judge.Answer, len(c.Questions))
	for i, question := range c.Questions {
		for _, entry := range question.Entries {
			answers[i].Matches = append(answers[i].Matches, judge.Pair{Entry: entry, Reason: "The cost file says that the target was solved."})
		}
	}
	return answers, nil
}
