package override

import (
	"slices"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// Set finds overrides. The zero Set has none.
type Set struct {
	byFinding map[subject][]schema.Override
	respelled map[subject][]schema.Override // by their place as it is read today, where that differs
	added     map[string]bool
}

type subject struct{ target, text, place string }

// NewSet indexes overrides.
func NewSet(overrides []schema.Override) Set {
	s := Set{byFinding: map[subject][]schema.Override{}, respelled: map[subject][]schema.Override{}, added: map[string]bool{}}
	for _, o := range overrides {
		if o.Decision == schema.OverrideNewEntry {
			s.added[o.TruthID] = true
			continue
		}
		key := subject{o.Target, o.FindingText, o.Place}
		s.byFinding[key] = append(s.byFinding[key], o)
		key.place = respell(o.Place)
		if key.place != o.Place {
			s.respelled[key] = append(s.respelled[key], o)
		}
	}
	return s
}

// Added reports whether a review added the entry to the truth.
func (s Set) Added(entry schema.TruthEntry) bool { return s.added[entry.TruthID] }

// Word is what people have said of one finding.
type Word struct {
	Matches       []schema.Override
	Struck        []string // ids of entries; none of them is among the matches
	FalsePositive bool     // it matches no real entry but those in Matches
}

// On returns the decisions on a finding. One with several places matches an entry if it does at
// any of them, and is struck or false only if it is at all of them.
func (s Set) On(finding *schema.Finding, locations []schema.Location) (word Word) {
	if len(s.byFinding) == 0 {
		return word
	}
	text, places := judge.FindingText(finding).String(), Places(locations)
	denials := map[string]int{} // by entry, "" for all: at how many places
	for _, place := range places {
		here := slices.Clone(s.respelled[subject{finding.Target, text, place}])
		for _, wider := range covering(place) {
			here = append(here, s.byFinding[subject{finding.Target, text, wider}]...)
		}
		denied := map[string]bool{}
		for _, o := range here {
			denied[o.TruthID] = denied[o.TruthID] || o.Decision != schema.OverrideMatch
		}
		for id, no := range denied {
			if no {
				denials[id]++
			}
		}
		for _, o := range here {
			if !denied[o.TruthID] && !slices.ContainsFunc(word.Matches, func(m schema.Override) bool { return m.TruthID == o.TruthID }) {
				word.Matches = append(word.Matches, o)
			}
		}
	}
	for id, n := range denials {
		if n == len(places) && id != "" {
			word.Struck = append(word.Struck, id)
		}
	}
	slices.Sort(word.Struck)
	word.FalsePositive = denials[""] == len(places)
	return word
}
