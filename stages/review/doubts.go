package review

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/schema"
)

// doubts are the entries that may be at fault themselves.
type doubts struct {
	unfound  []schema.ReviewEntry
	confused []confusion           // the commonest first
	titles   map[findingKey]string // of the examples
}

// A confusion is two entries that judges gave to the same findings.
type confusion struct {
	schema.ReviewEntry
	examples []findingKey
}

const (
	mostExamples = 3

	// mostMatches keeps a finding that matches half of the truth from making every pair look confused.
	mostMatches = 10
)

func doubtsAbout(job *stage.Job, byTarget map[string][]schema.TruthEntry) *doubts {
	d := &doubts{titles: map[findingKey]string{}}
	entries := map[string]*schema.TruthEntry{}
	for _, list := range byTarget {
		for i := range list {
			entries[list[i].TruthID] = &list[i]
		}
	}
	type judged struct {
		findingKey
		replicate int64
	}
	var order []judged
	matches, touched := map[judged][]string{}, map[string]bool{}
	stage.ScanLabelled(job, schema.Verdicts, func(v schema.Verdict) error {
		touched[v.TruthID] = true // an undecided entry may yet be found
		if entry := entries[v.TruthID]; v.Verdict == schema.Match && entry != nil && entry.IsVulnerable {
			key := judged{findingKey{v.Experiment, v.Run, v.FindingID}, v.Replicate}
			if matches[key] = append(matches[key], v.TruthID); len(matches[key]) == 2 {
				order = append(order, key)
			}
		}
		return nil
	})
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		for _, entry := range byTarget[target] {
			if entry.IsVulnerable && !touched[entry.TruthID] {
				d.unfound = append(d.unfound, schema.ReviewEntry{Target: target, TruthID: entry.TruthID, Name: entry.Name})
			}
		}
	}

	findings := map[[2]string][]findingKey{} // by pair of entries
	for _, key := range order {
		ids := slices.Sorted(slices.Values(matches[key]))
		if len(ids) > mostMatches {
			continue
		}
		for i, a := range ids {
			for _, b := range ids[:i] {
				findings[[2]string{b, a}] = append(findings[[2]string{b, a}], key.findingKey)
			}
		}
	}
	for pair, keys := range findings {
		slices.SortFunc(keys, func(a, b findingKey) int {
			return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.experiment, b.experiment), cmp.Compare(a.run, b.run))
		})
		keys = slices.Compact(keys) // replicates
		a, b := entries[pair[0]], entries[pair[1]]
		c := confusion{
			schema.ReviewEntry{Target: a.Target, TruthID: a.TruthID, Name: a.Name, OtherID: b.TruthID, OtherName: b.Name, Findings: int64(len(keys))},
			keys[:min(len(keys), mostExamples)],
		}
		for _, key := range c.examples {
			d.titles[key] = ""
		}
		d.confused = append(d.confused, c)
	}
	slices.SortFunc(d.confused, func(a, b confusion) int {
		return cmp.Or(cmp.Compare(b.Findings, a.Findings), cmp.Compare(a.TruthID, b.TruthID), cmp.Compare(a.OtherID, b.OtherID))
	})
	return d
}

func (d *doubts) rows() []schema.ReviewEntry {
	rows := slices.Clone(d.unfound)
	for _, c := range d.confused {
		rows = append(rows, c.ReviewEntry)
	}
	return rows
}
