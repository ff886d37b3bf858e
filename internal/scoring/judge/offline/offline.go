// Package offline judges by what two texts have in common. It needs no key and no network,
// and its verdicts are estimates.
//
//  1. A reader turns each text into a document: terms, classes of vulnerability and places,
//     with the help of vocabulary.yaml.
//  2. An index of the target's truth gives the signals of a finding and each entry: wording, class and place.
//  3. A model weighs the signals, and picks the entries that score high and close to the best.
package offline

import (
	"context"
	"slices"

	"assay/internal/scoring/judge"
)

// Name is what tables and reports call the judge.
const Name = "offline"

// Version rises whenever the same texts could get another verdict.
const Version = 6

// New returns the offline judge.
func New() judge.Judge { return &fitted }

func (*model) Name() string { return Name }

func (m *model) Decide(ctx context.Context, c judge.Case) ([]judge.Answer, error) {
	answers := make([]judge.Answer, len(c.Questions))
	x := newIndex(c.Truth)
	for i, q := range c.Questions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Every entry competes, traps and those not asked about too, so that a verdict does not depend on the question.
		finding := x.probe(q)
		for _, pair := range m.pick(x.compare(&finding), finding.seed) {
			if _, asked := slices.BinarySearch(q.Entries, pair.entry); asked && c.Truth[pair.entry].IsVulnerable {
				answers[i].Matches = append(answers[i].Matches, judge.Pair{Entry: pair.entry, Reason: x.explain(&finding, pair)})
			}
		}
	}
	return answers, nil
}
