// Package score turns verdicts into assignments, and assignments into scores.
// It treats single runs and pooled runs alike.
package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"assay/internal/scoring/assign"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Evidence is what scores rest on. Its rows may be in any order.
type Evidence struct {
	Truth    []schema.TruthEntry
	Findings []schema.FindingKey
	Verdicts []schema.Verdict
	Judgings []schema.Judging

	// Pooled treats all runs as one, which has no name.
	Pooled bool
}

// trial is one target in one run and replicate: the unit of assignment.
type trial struct {
	run       string
	replicate int64
	target    string
}

// trialEvidence is a trial's entries, findings and verdicts. Entries and findings are in the order that breaks ties.
type trialEvidence struct {
	entries   []*schema.TruthEntry // without traps
	findings  []schema.FindingKey
	matches   assign.Graph
	open      [][]assign.Edge // undecided pairs, by entry
	undecided int64
}

// evidenceIndex finds any trial's evidence.
type evidenceIndex struct {
	Evidence
	entries  map[string][]*schema.TruthEntry // by target
	traps    map[[2]string]bool              // by target and id
	findings map[trial][]schema.FindingKey   // with replicate 0
	verdicts map[trial][]*schema.Verdict
}

func (e Evidence) index() evidenceIndex {
	c := evidenceIndex{e, map[string][]*schema.TruthEntry{}, map[[2]string]bool{}, map[trial][]schema.FindingKey{}, map[trial][]*schema.Verdict{}}
	for i := range e.Truth {
		if entry := &e.Truth[i]; entry.IsVulnerable {
			c.entries[entry.Target] = append(c.entries[entry.Target], entry)
		} else {
			c.traps[[2]string{entry.Target, entry.TruthID}] = true
		}
	}
	for _, entries := range c.entries {
		slices.SortFunc(entries, func(a, b *schema.TruthEntry) int { return cmp.Compare(a.TruthID, b.TruthID) })
	}
	for _, finding := range e.Findings {
		key := trial{run: e.label(finding.Run), target: finding.Target}
		c.findings[key] = append(c.findings[key], finding)
	}
	for _, findings := range c.findings {
		slices.SortFunc(findings, compareFindings)
	}
	for i := range e.Verdicts {
		verdict := &e.Verdicts[i]
		key := trial{e.label(verdict.Run), verdict.Replicate, verdict.Target}
		c.verdicts[key] = append(c.verdicts[key], verdict)
	}
	return c
}

func compareFindings(a, b schema.FindingKey) int {
	if c := cmp.Compare(a.FindingID, b.FindingID); c != 0 {
		return c
	}
	return natural.Compare(a.Run, b.Run)
}

func (e Evidence) label(run string) string {
	if e.Pooled {
		return ""
	}
	return run
}

// of builds a trial's evidence. Tables given by hand may not belong together, and that is an error.
func (c evidenceIndex) of(t trial) (trialEvidence, error) {
	entries, findings := c.entries[t.target], c.findings[trial{run: t.run, target: t.target}]
	k := trialEvidence{
		entries: entries, findings: findings,
		matches: assign.Graph{Edges: make([][]assign.Edge, len(entries)), Findings: len(findings)},
		open:    make([][]assign.Edge, len(entries)),
	}
	for _, verdict := range c.verdicts[t] {
		entry, knownEntry := k.entry(verdict.TruthID)
		finding, knownFinding := slices.BinarySearchFunc(findings, schema.FindingKey{Run: verdict.Run, FindingID: verdict.FindingID}, compareFindings)
		edge := assign.Edge{Finding: finding, Weight: max(verdict.Similarity, 0)}
		switch {
		case !knownEntry && c.traps[[2]string{t.target, verdict.TruthID}]:
		case !knownEntry || !knownFinding:
			return k, fmt.Errorf("a verdict pairs finding %q of %s with entry %q of %s, and the findings or the truth lack one of them",
				verdict.FindingID, verdict.Run, verdict.TruthID, t.target)
		case verdict.Verdict == schema.Match:
			k.matches.Edges[entry] = append(k.matches.Edges[entry], edge)
		case verdict.Verdict == schema.Undecided:
			k.open[entry] = append(k.open[entry], edge)
			k.undecided++
		default:
			return k, fmt.Errorf("a verdict is %q, expected match or undecided", verdict.Verdict)
		}
	}
	return k, nil
}

func (k trialEvidence) entry(id string) (int, bool) {
	return slices.BinarySearchFunc(k.entries, id, func(e *schema.TruthEntry, id string) int { return cmp.Compare(e.TruthID, id) })
}

// nearest returns each finding's most similar match, or assign.None.
func (k trialEvidence) nearest() []int {
	nearest := slices.Repeat([]int{assign.None}, len(k.findings))
	similarity := make([]int64, len(k.findings))
	for entry, edges := range k.matches.Edges {
		for _, edge := range edges {
			if nearest[edge.Finding] == assign.None || edge.Weight > similarity[edge.Finding] {
				nearest[edge.Finding], similarity[edge.Finding] = entry, edge.Weight
			}
		}
	}
	return nearest
}

// runs returns the runs in natural order, and how many replicates each has.
// Pooled runs have the replicates that all of them have.
func (e Evidence) runs() ([]string, map[string]int64) {
	replicates := map[string]int64{}
	for _, judging := range e.Judgings {
		replicates[judging.Run] = judging.Replicates
	}
	for _, finding := range e.Findings {
		replicates[finding.Run] = max(replicates[finding.Run], 1)
	}
	for _, verdict := range e.Verdicts {
		replicates[verdict.Run] = max(replicates[verdict.Run], verdict.Replicate)
	}
	if e.Pooled && len(replicates) > 0 {
		replicates = map[string]int64{"": slices.Min(slices.Collect(maps.Values(replicates)))}
	}
	return slices.SortedFunc(maps.Keys(replicates), natural.Compare), replicates
}
