package score

import (
	"maps"
	"slices"

	"assay/internal/scoring/assign"
	"assay/schema"
)

// Assign gives every finding its outcome, and lists the entries that are left.
func (e Evidence) Assign() ([]schema.Assignment, error) {
	targets := map[string]bool{}
	for _, entry := range e.Truth {
		targets[entry.Target] = true
	}
	for _, finding := range e.Findings {
		targets[finding.Target] = true
	}
	sortedTargets := slices.Sorted(maps.Keys(targets))
	index := e.index()
	runs, replicates := e.runs()
	rows := make([]schema.Assignment, 0, len(e.Findings)+len(e.Truth))
	for _, run := range runs {
		for replicate := range replicates[run] {
			for _, target := range sortedTargets {
				t := trial{run, replicate + 1, target}
				k, err := index.of(t)
				if err != nil {
					return nil, err
				}
				rows = k.appendAssignments(rows, t)
			}
		}
	}
	return rows, nil
}

func (k trialEvidence) appendAssignments(rows []schema.Assignment, t trial) []schema.Assignment {
	first := len(rows)
	for finding, entry := range k.nearest() {
		key := k.findings[finding]
		row := schema.Assignment{Run: key.Run, Replicate: t.replicate, Subset: key.Subset, Target: t.target, FindingID: key.FindingID, Outcome: schema.OutcomeFP}
		if entry != assign.None {
			row.Outcome, row.DuplicateOf = schema.OutcomeDuplicate, k.entries[entry].TruthID
		}
		rows = append(rows, row)
	}
	for _, edges := range k.open {
		for _, edge := range edges {
			if row := &rows[first+edge.Finding]; row.Outcome == schema.OutcomeFP {
				row.Outcome = schema.OutcomeUndecided
			}
		}
	}
	for i, finding := range k.matches.Best() {
		entry := k.entries[i]
		if finding != assign.None {
			row := &rows[first+finding]
			row.Outcome, row.TruthID, row.DuplicateOf = schema.OutcomeTP, entry.TruthID, ""
			continue
		}
		rows = append(rows, schema.Assignment{
			Run: t.run, Replicate: t.replicate, Subset: entry.Subset, Target: t.target, TruthID: entry.TruthID,
			Outcome: schema.OutcomeFN, MatchedElsewhere: len(k.matches.Edges[i]) > 0,
		})
	}
	return rows
}
