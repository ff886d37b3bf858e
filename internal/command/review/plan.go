package review

import (
	"slices"

	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/scoring/override"
	"assay/internal/scoring/reviewsheet"
	"assay/internal/scoring/truth"
	"assay/schema"
)

// plan is what a sheet asks for, checked against the truth.
type plan struct {
	reviewsheet.Mistakes
	truth    truth.Truth
	byID     map[string]schema.TruthEntry          // with the new entries
	earlier  []schema.Override                     // all in the file, those of other datasets too, with the ids of today
	reviewed map[schema.Override]override.Reviewed // what each of those says of its entry

	entries   []newEntry
	overrides []schema.Override
	lines     map[schema.Override]int // where each pair was decided, by pairOf
	unchanged []string                // ids of entries that the truth already has in other words
}

type newEntry struct {
	reviewsheet.Entry
	subset, target string
}

// subjectOf is the finding that an override is about.
func subjectOf(o schema.Override) schema.Override {
	return schema.Override{Target: o.Target, FindingText: o.FindingText, Place: o.Place}
}

// pairOf is subjectOf with the entry.
func pairOf(o schema.Override) schema.Override {
	pair := subjectOf(o)
	pair.TruthID = o.TruthID
	return pair
}

func newPlan(s *reviewsheet.Sheet, loaded truth.Truth, lines []override.Line) *plan {
	p := &plan{Mistakes: reviewsheet.Mistakes{File: s.Path}, truth: loaded, byID: map[string]schema.TruthEntry{}, lines: map[schema.Override]int{}}
	p.readEarlier(lines)
	for _, entry := range loaded.Entries {
		p.byID[entry.TruthID] = entry
	}
	subsets := map[string]string{}
	var targets []string
	for _, target := range loaded.Targets {
		subsets[target.Target], targets = target.Subset, append(targets, target.Target)
	}
	groups := slices.DeleteFunc(slices.Clone(s.Groups), func(g reviewsheet.Group) bool {
		if subsets[g.Target] == "" {
			p.Add(g.Line, "the dataset has no target %s; the nearest is %q", input.Quote(g.Target), dataset.Nearest(g.Target, targets))
		}
		return subsets[g.Target] == ""
	})
	// New entries come first, since any other group may match one.
	claimed := map[string]int{}
	for _, g := range groups {
		if g.Decision != reviewsheet.New {
			continue
		}
		if first := claimed[g.Entry.ID]; first != 0 {
			p.Add(g.EntryLine, "the id %s is also that of the new entry at line %d; to join the groups, make this one a match for it", input.Quote(g.Entry.ID), first)
			continue
		}
		claimed[g.Entry.ID] = g.EntryLine
		p.addEntry(g, subsets[g.Target])
	}
	p.decide(groups)
	return p
}

// readEarlier keeps a line whose entry cannot be found as it is, and renumbers one whose entry has moved.
func (p *plan) readEarlier(lines []override.Line) {
	p.reviewed = map[schema.Override]override.Reviewed{}
	resolved, _ := p.truth.Resolve(override.FileName, lines)
	for i, line := range resolved {
		if line.Decision == "" {
			line = lines[i]
		}
		p.earlier, p.reviewed[line.Override] = append(p.earlier, line.Override), line.Reviewed
	}
}

// fileLines returns the overrides as their file has them. Those that this review decided say which entry their id means.
func (p *plan) fileLines(overrides []schema.Override) []override.Line {
	decided := map[schema.Override]bool{}
	for _, o := range p.overrides {
		decided[o] = true
	}
	lines := make([]override.Line, len(overrides))
	for i, o := range overrides {
		lines[i] = override.Line{Override: o, Reviewed: p.reviewed[o]}
		if decided[o] && o.TruthID != "" && lines[i].Reviewed.Name == "" {
			lines[i].Reviewed = override.ReviewedAs(p.byID[o.TruthID])
		}
	}
	return lines
}

// twinOf returns an entry of the group's target that has the same name and no other place.
func (p *plan) twinOf(g reviewsheet.Group) (twin schema.TruthEntry, found bool) {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	for _, e := range p.byID {
		if e.Target == g.Target && input.SameKey(e.Name, g.Entry.Name) && agree(e.File, g.Entry.File) && agree(e.URL, g.Entry.URL) &&
			(e.Line == 0 || g.Entry.Line == 0 || e.Line == g.Entry.Line) && (!found || e.TruthID < twin.TruthID) {
			twin, found = e, true
		}
	}
	return twin, found
}

func (p *plan) addEntry(g reviewsheet.Group, subset string) {
	id := g.Entry.ID
	mark := schema.Override{Target: g.Target, Decision: schema.OverrideNewEntry, TruthID: id, Title: g.Entry.Name}
	known, exists := p.byID[id]
	if !exists {
		if twin, found := p.twinOf(g); found {
			p.Add(g.EntryLine, "there is already an entry named %s; make the group a match for %s or, if it is another flaw, give it a name or a place of its own",
				input.Quote(twin.Name), input.Quote(twin.TruthID))
		}
		p.entries, p.overrides = append(p.entries, newEntry{g.Entry, subset, g.Target}), append(p.overrides, mark)
		p.byID[id] = schema.TruthEntry{
			Target: g.Target, TruthID: id, Name: g.Entry.Name, Description: g.Entry.Description,
			File: g.Entry.File, Line: g.Entry.Line, URL: g.Entry.URL, IsVulnerable: true,
		}
		return
	}
	// It is this group's own entry if an earlier apply gave it the same name, or one of these findings.
	again := slices.ContainsFunc(p.earlier, func(o schema.Override) bool {
		return o.TruthID == id && (o == mark || o.Decision == schema.OverrideMatch && slices.ContainsFunc(g.Members, func(m reviewsheet.Member) bool { return m.Text == o.FindingText }))
	})
	switch e := g.Entry; {
	case !again || known.Target != g.Target || !override.NewSet(p.earlier).Added(known):
		p.Add(g.EntryLine, "the truth already has the id %s, for %s; choose another, or make the group a match", input.Quote(id), input.Quote(known.Name))
	case known.Name != e.Name || known.Description != e.Description || e.CWE != "" && known.CWE != e.CWE || e.CVSS != nil && (known.CVSS == nil || *known.CVSS != *e.CVSS):
		p.unchanged = append(p.unchanged, id)
	}
}

func (p *plan) decide(groups []reviewsheet.Group) {
	first := map[schema.Override]reviewsheet.Group{} // by subject
	for _, g := range groups {
		o := schema.Override{Target: g.Target, Decision: schema.OverrideMatch, TruthID: g.Entry.ID, Note: g.Note}
		switch g.Decision {
		case reviewsheet.FalsePositive:
			o.Decision = schema.OverrideFalsePositive
		case reviewsheet.Match:
			o.TruthID = p.matchFor(g)
		}
		for _, m := range g.Members {
			for _, place := range m.Places {
				o.FindingText, o.Place, o.Title = m.Text, place, m.Title
				other, seen := first[subjectOf(o)]
				if seen && (other.Decision == reviewsheet.FalsePositive) != (g.Decision == reviewsheet.FalsePositive) {
					p.Add(m.Line, "the finding is also in the group at line %d, and cannot be both false and real", other.Line)
				}
				first[subjectOf(o)], p.lines[pairOf(o)], p.overrides = g, m.Line, append(p.overrides, o)
			}
		}
	}
}

func (p *plan) matchFor(g reviewsheet.Group) string {
	entry, ok := p.entryNamed(g.Match, g.Target, g.EntryLine)
	if ok && !entry.IsVulnerable {
		p.Add(g.EntryLine, "%s is a trap, which no finding can be a true positive for", input.Quote(g.Match))
	}
	return entry.TruthID
}

// entryNamed finds an entry by its id or its name, in one target or, for "", in all.
func (p *plan) entryNamed(word, target string, line int) (schema.TruthEntry, bool) {
	var found []schema.TruthEntry
	if entry, ok := p.byID[word]; ok {
		found = append(found, entry)
	} else {
		for _, entry := range p.byID {
			if entry.Name == word && (target == "" || entry.Target == target) {
				found = append(found, entry)
			}
		}
	}
	switch {
	case len(found) == 0:
		p.Add(line, "no truth entry has the id or the name %s", input.Quote(word))
	case len(found) > 1:
		p.Add(line, "%d entries are named %s; give the id", len(found), input.Quote(word))
	case target != "" && found[0].Target != target:
		p.Add(line, "the entry %s belongs to the target %q, and the group to %q", input.Quote(word), found[0].Target, target)
	default:
		return found[0], true
	}
	return schema.TruthEntry{}, false
}

// merged returns the overrides after the plan. A group's decision takes the place of an earlier
// group's on the same finding; a strike and a match take each other's.
func (p *plan) merged() []schema.Override {
	regrouped, pairs := map[schema.Override]bool{}, map[schema.Override]bool{}
	for _, o := range p.overrides {
		if pairs[pairOf(o)] = true; o.Decision == schema.OverrideMatch || o.Decision == schema.OverrideFalsePositive {
			regrouped[subjectOf(o)] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(p.earlier), func(o schema.Override) bool {
		return pairs[pairOf(o)] || o.Decision != schema.OverrideStrike && regrouped[subjectOf(o)]
	})
	return override.Sorted(slices.Concat(p.overrides, kept))
}
