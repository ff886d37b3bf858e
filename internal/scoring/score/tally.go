package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"assay/internal/scoring/assign"
	"assay/schema"
)

// tally is scores with what cannot be added up: the set of CWEs found.
type tally struct {
	schema.Scores
	cwes      map[string]bool
	undecided int64
}

func (t *tally) add(part tally) {
	if t.cwes == nil {
		t.cwes = map[string]bool{}
	}
	addTo(&t.Scores, 1, part.Scores)
	maps.Copy(t.cwes, part.cwes)
	t.CWEDistinct, t.undecided = float64(len(t.cwes)), t.undecided+part.undecided
}

// meanOf returns the mean counts of one or more tallies, and their rates. It has no CWEs, or undecided pairs, of its own.
func meanOf(tallies []tally) (mean tally) {
	samples := make([]schema.Scores, len(tallies))
	for i, t := range tallies {
		samples[i] = t.Scores
	}
	mean.Scores, _ = Summarize(samples)
	setRates(&mean.Scores)
	return mean
}

// tally scores a trial's assignments.
func (k trialEvidence) tally(key trial, assignments []*schema.Assignment, scoring schema.Scoring) (tally, error) {
	t := tally{cwes: map[string]bool{}, undecided: k.undecided}
	counters := map[schema.Outcome]*float64{
		schema.OutcomeTP: &t.TruePositives, schema.OutcomeFP: &t.FalsePositives, schema.OutcomeFN: &t.FalseNegatives,
		schema.OutcomeDuplicate: &t.Duplicates, schema.OutcomeUndecided: &t.UndecidedFindings,
	}
	for _, row := range assignments {
		if counters[row.Outcome] == nil {
			return t, fmt.Errorf("an assignment has the unknown outcome %q", row.Outcome)
		}
		*counters[row.Outcome]++
		if row.MatchedElsewhere {
			t.MatchedElsewhere++
		}
		if i, known := k.entry(row.TruthID); known && row.Outcome == schema.OutcomeTP {
			t.Severity += float64(k.entries[i].Points)
			t.cwes[k.entries[i].CWE] = true
		}
	}
	if int(t.TruePositives+t.FalseNegatives) != len(k.entries) {
		return t, fmt.Errorf("the assignments of %s in %s were made from other truth", key.target, key.run)
	}
	if scoring.CountsDuplicates() {
		t.FalsePositives += t.Duplicates
	}
	delete(t.cwes, "")
	t.CWECoverage, t.CWEDistinct = float64(len(t.cwes)), float64(len(t.cwes))
	t.SeverityMin, t.SeverityMax = k.severityRange()
	t.StrictTruePositives = k.strictTruePositives()
	if t.TruePositivesIfMatch = t.TruePositives; k.undecided > 0 {
		t.TruePositivesIfMatch = k.truePositivesIfMatch()
	}
	setRates(&t.Scores)
	return t, nil
}

func (k trialEvidence) allEntries() []int {
	order := make([]int, len(k.entries))
	for i := range order {
		order[i] = i
	}
	return order
}

// severityRange returns the least and the greatest severity of any largest assignment.
func (k trialEvidence) severityRange() (least, greatest float64) {
	order := k.allEntries()
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(k.entries[a].Points, k.entries[b].Points) })
	total := func() (points float64) {
		for _, entry := range k.matches.Greedy(order) {
			points += float64(k.entries[entry].Points)
		}
		return points
	}
	least = total()
	slices.Reverse(order)
	return least, total()
}

// strictTruePositives counts the entries that are some finding's most similar match.
// Repeating a finding cannot raise it.
func (k trialEvidence) strictTruePositives() float64 {
	nearest := slices.DeleteFunc(k.nearest(), func(entry int) bool { return entry == assign.None })
	slices.Sort(nearest)
	return float64(len(slices.Compact(nearest)))
}

func (k trialEvidence) truePositivesIfMatch() float64 {
	hopeful := assign.Graph{Findings: len(k.findings)}
	for entry, edges := range k.matches.Edges {
		hopeful.Edges = append(hopeful.Edges, slices.Concat(edges, k.open[entry]))
	}
	return float64(len(hopeful.Greedy(k.allEntries())))
}
