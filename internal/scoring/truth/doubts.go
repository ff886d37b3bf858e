package truth

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/rules"
	"assay/internal/sys/fault"
	"assay/schema"
)

// lastCWE lies a little above the highest number that MITRE has given out.
const lastCWE = 1500

// Doubts lists what looks wrong in truth that could be read, for the rules judge or for one that reads text.
func (t Truth) Doubts(ctx context.Context, byRules bool) ([]*fault.Input, error) {
	var doubts []*fault.Input
	doubt := func(e schema.TruthEntry, format string, args ...any) {
		at := t.SourceOf[e.TruthID]
		doubts = append(doubts, fault.At(at.File, at.Line, format, args...))
	}
	byTarget := ByTarget(t.Entries)
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		entries := byTarget[target]
		samePlace, err := alikeInPlace(ctx, entries)
		if err != nil {
			return nil, err
		}
		var sameWords map[int]int
		if !byRules {
			sameWords = alikeInWords(entries)
		}
		first := map[string]string{} // the id, by what an entry says
		for i, e := range entries {
			says := fmt.Sprintf("%q", append(wordsOf(e), e.CWE, e.TestCase, e.File, strconv.FormatInt(e.Line, 10), e.URL))
			if twin, seen := first[says]; seen {
				doubt(e, "twin entries: %q says the same as %q, so one flaw counts twice", e.TruthID, twin)
			} else if other, alike := sameWords[i]; alike {
				doubt(e, "a judge could not tell entry %q from %q: they use nearly the same words", e.TruthID, entries[other].TruthID)
			} else if other, alike := samePlace[i]; alike {
				doubt(e, "the rules judge could not tell entry %q from %q: a finding with the CWE and place of one matches both", e.TruthID, entries[other].TruthID)
			}
			first[says] = cmp.Or(first[says], e.TruthID)
			for cwe := range strings.SplitSeq(e.AcceptableCWEs, ",") {
				if number, _ := strconv.Atoi(strings.TrimPrefix(cwe, "CWE-")); number > lastCWE {
					doubt(e, "there is no such CWE as %s, which entry %q names", cwe, e.TruthID)
				}
			}
			switch placed := rules.CanJudge(e); {
			case !placed && (byRules || !e.IsVulnerable):
				doubt(e, "the rules judge cannot decide on entry %q, which lacks a CWE or a place", e.TruthID)
			case !placed && e.Description == "" && e.AdditionalInfo == "":
				doubt(e, "a judge has only the name of entry %q to go by: add a description, or a CWE and a place", e.TruthID)
			}
		}
	}
	return doubts, nil
}

// wordsOf returns the distinct words of what a judge reads of an entry, sorted.
func wordsOf(e schema.TruthEntry) []string {
	text := strings.ToLower(strings.Join([]string{e.Name, e.Category, e.Description, e.AdditionalInfo}, " "))
	words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	slices.Sort(words)
	return slices.Compact(words)
}

// alikeInWords pairs each real entry with an earlier one that shares four fifths of their words.
// It looks back over a limited number, so that work grows linearly.
func alikeInWords(entries []schema.TruthEntry) map[int]int {
	const reach = 300
	alike, words := map[int]int{}, make([][]string, len(entries))
	for i, e := range entries {
		if !e.IsVulnerable {
			continue
		}
		words[i] = wordsOf(e)
		for j := max(0, i-reach); j < i; j++ {
			shared := countShared(words[i], words[j])
			if all := len(words[i]) + len(words[j]) - shared; shared > 0 && 5*shared >= 4*all {
				alike[i] = j
				break
			}
		}
	}
	return alike
}

func countShared(a, b []string) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

// alikeInPlace asks the rules judge about a perfect finding of each entry, and pairs the later of two that it confuses with the earlier.
func alikeInPlace(ctx context.Context, entries []schema.TruthEntry) (map[int]int, error) {
	var c judge.Case
	var indexes, all []int // of the entries that the judge can decide on: the others would each be undecided for every finding
	for i, e := range entries {
		if rules.CanJudge(e) {
			all = append(all, len(c.Truth))
			c.Truth, indexes = append(c.Truth, e), append(indexes, i)
		}
	}
	for _, e := range c.Truth {
		c.Questions = append(c.Questions, judge.Question{
			Finding: &schema.Finding{CWEs: e.CWE}, Entries: all,
			Locations: []schema.Location{{File: cmp.Or(e.TestCase, e.File), Line: e.Line, URL: e.URL}},
		})
	}
	answers, err := rules.Judge{}.Decide(ctx, c)
	alike := map[int]int{}
	for i, answer := range answers {
		for _, match := range answer.Matches {
			earlier, later := indexes[min(i, match.Entry)], indexes[max(i, match.Entry)]
			if _, paired := alike[later]; earlier != later && !paired {
				alike[later] = earlier
			}
		}
	}
	return alike, err
}
