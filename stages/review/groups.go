package review

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/reviewsheet"
	"assay/internal/sys/digest"
	"assay/schema"
)

// A group is false positives that say the same thing, the most typical first.
type group struct {
	schema.ReviewGroup
	members []*member
	truth   []schema.TruthEntry // the target's
	atlas   offline.Atlas
}

// groupsOf returns the groups of all targets in rank order.
func groupsOf(ctx context.Context, piles map[string][]*member, entries map[string][]schema.TruthEntry) ([]*group, error) {
	var groups []*group
	for _, target := range slices.Sorted(maps.Keys(piles)) {
		parts, err := offline.Group(ctx, questions(piles[target]))
		if err != nil {
			return nil, err
		}
		atlas := offline.NewAtlas(entries[target])
		for _, part := range parts {
			g := &group{truth: entries[target], atlas: atlas}
			for _, i := range part {
				g.members = append(g.members, piles[target][i])
			}
			g.count()
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.Experiments, a.Experiments), cmp.Compare(b.Runs, a.Runs), cmp.Compare(b.Findings, a.Findings))
	})
	for i, g := range groups {
		g.Rank = int64(i + 1)
	}
	return groups, nil
}

func questions(members []*member) []judge.Question {
	list := make([]judge.Question, len(members))
	for i, m := range members {
		list[i] = m.Question
	}
	return list
}

func (g *group) count() {
	first := g.members[0]
	g.Target, g.Title = first.Finding.Target, first.Finding.Title
	if len(first.places) == 1 {
		g.Place = first.places[0]
	}
	experiments, runs := map[string]bool{}, map[[2]string]bool{}
	for _, m := range g.members {
		for _, key := range m.reported {
			experiments[key.experiment], runs[[2]string{key.experiment, key.run}] = true, true
			g.Findings++
		}
	}
	g.Experiments, g.Runs = int64(len(experiments)), int64(len(runs))
}

// typical returns the members that speak for the group.
func (g *group) typical() []*member { return g.members[:min(len(g.members), 10)] }

func (g *group) findNearest() {
	if entry := g.atlas.Nearest(questions(g.typical())); entry != nil {
		g.NearestID, g.NearestName = entry.TruthID, entry.Name
	}
}

// draft returns the entry that the group would make.
func (g *group) draft() reviewsheet.Entry {
	first := g.members[0]
	entry := reviewsheet.Entry{
		ID:   "review-" + digest.OfStrings(g.Target, first.text.String(), first.places[0]).String()[:10],
		Name: first.Finding.Title, Description: first.Finding.Description,
	}
	entry.Category, entry.CWE = g.atlas.Class(questions(g.typical()))
	var scores []float64
	votes, most := map[string]int{}, 0
	for _, m := range g.members {
		if m.cvss != nil {
			scores = append(scores, *m.cvss)
		}
		cwes := append([]string{m.Finding.CWE}, input.FindCWEs(m.Finding.Title+" "+m.Finding.Description)...)
		if cwe := cmp.Or(cwes...); cwe != "" {
			if votes[cwe]++; votes[cwe] > most {
				entry.CWE, most = cwe, votes[cwe]
			}
		}
	}
	// The truth's own word for the class keeps the entry in that row of a scorecard.
	if i := slices.IndexFunc(g.truth, func(e schema.TruthEntry) bool { return e.CWE != "" && e.CWE == entry.CWE && e.Category != "" }); i >= 0 {
		entry.Category = g.truth[i].Category
	}
	if slices.Sort(scores); scores != nil {
		entry.CVSS = &scores[len(scores)/2]
	}
	if len(first.Locations) == 1 {
		at := first.Locations[0]
		if entry.File, entry.Line = at.File, at.Line; at.File == "" {
			entry.URL = first.places[0]
		}
	}
	return entry
}
