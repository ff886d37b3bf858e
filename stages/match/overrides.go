package match

import (
	"cmp"
	"slices"

	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/override"
	"assay/schema"
)

// overrideJudge is the judge of a verdict that a person gave.
const overrideJudge = "override"

// bench is what people have decided about one case. No judge is asked about those pairs, so no
// judge can contradict them and no request is spent on them.
type bench struct {
	judge.Case
	overrides override.Set
	words     map[int]override.Word // by question
}

func newBench(overrides override.Set, c judge.Case) bench {
	b := bench{c, overrides, map[int]override.Word{}}
	for i, q := range c.Questions {
		if word := overrides.On(q.Finding, q.Locations); word.FalsePositive || word.Matches != nil || word.Struck != nil {
			b.words[i] = word
		}
	}
	return b
}

// open returns those of the entries on which nobody has decided for a question.
func (b bench) open(question int, entries []int) []int {
	word, decided := b.words[question]
	if !decided {
		return entries
	}
	return slices.DeleteFunc(slices.Clone(entries), func(i int) bool {
		entry := &b.Truth[i]
		return word.FalsePositive && entry.IsVulnerable || slices.Contains(word.Struck, entry.TruthID) ||
			slices.ContainsFunc(word.Matches, func(o schema.Override) bool { return o.TruthID == entry.TruthID })
	})
}

// rule adds the matches that people made. Without a model to ask, an entry that a review added
// is a miss wherever a judge could not tell, unless the judge has never seen the finding.
func (b bench) rule(rulings [][]ruling, hasModel bool) {
	for q := range rulings {
		if !hasModel {
			rulings[q] = slices.DeleteFunc(rulings[q], func(r ruling) bool {
				return r.verdict == schema.Undecided && r.Reason != recorded.ReasonNewFinding && b.overrides.Added(b.Truth[r.Entry])
			})
		}
		for _, o := range b.words[q].Matches {
			entry, found := slices.BinarySearchFunc(b.Truth, o.TruthID, func(e schema.TruthEntry, id string) int { return cmp.Compare(e.TruthID, id) })
			if found {
				rulings[q] = append(rulings[q], ruling{judge.Pair{Entry: entry, Reason: cmp.Or(o.Note, "decided in a review")}, schema.Match, overrideJudge})
			}
		}
	}
}
