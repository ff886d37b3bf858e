package compare

import (
	"math/big"
	"math/bits"

	"assay/schema"
)

// entryKey identifies a truth entry across experiments.
type entryKey struct{ target, truthID string }

// reach says of each of the experiment's truth entries how many runs found it.
func (e *experiment) reach() []schema.EntryReach {
	found, elsewhere := map[entryKey]int64{}, map[entryKey]bool{}
	for _, row := range e.coverage {
		if key := (entryKey{row.Target, row.TruthID}); row.Found {
			found[key]++
		} else if row.MatchedElsewhere {
			elsewhere[key] = true
		}
	}
	var rows []schema.EntryReach
	for _, entry := range e.truth {
		if key := (entryKey{entry.Target, entry.TruthID}); entry.IsVulnerable {
			rows = append(rows, schema.EntryReach{
				Experiment: e.label, Subset: entry.Subset, Target: entry.Target, TruthID: entry.TruthID,
				Name: entry.Name, CWE: entry.CWE, CVSS: entry.CVSS,
				RunsFound: found[key], MatchedElsewhere: found[key] == 0 && elsewhere[key],
			})
		}
	}
	return rows
}

// entrySets holds an experiment's entries as bits, so that a pair is counted in a few words.
type entrySets struct{ found, missed, elsewhere big.Int }

// coverage lists what each of the ranked experiments found, and counts it for every pair.
func coverage(ranked []*experiment) (entries []schema.EntryReach, pairs []schema.PairFound) {
	position := map[entryKey]int{}
	sets := make([]entrySets, len(ranked))
	for i, e := range ranked {
		rows := e.reach()
		entries = append(entries, rows...)
		for _, row := range rows {
			key := entryKey{row.Target, row.TruthID}
			if _, known := position[key]; !known {
				position[key] = len(position)
			}
			add := func(set *big.Int) { set.SetBit(set, position[key], 1) }
			if row.RunsFound > 0 {
				add(&sets[i].found)
			} else {
				add(&sets[i].missed)
			}
			if row.MatchedElsewhere {
				add(&sets[i].elsewhere)
			}
		}
	}
	for i := range ranked {
		for j := i + 1; j < len(ranked); j++ {
			a, b := &sets[i], &sets[j]
			pairs = append(pairs, schema.PairFound{
				ExperimentA: ranked[i].label, ExperimentB: ranked[j].label,
				OnlyA: shared(&a.found, &b.missed), OnlyB: shared(&b.found, &a.missed),
				Both: shared(&a.found, &b.found), Neither: shared(&a.missed, &b.missed),
				OnlyAElsewhere: shared(&a.found, &b.elsewhere), OnlyBElsewhere: shared(&b.found, &a.elsewhere),
			})
		}
	}
	return entries, pairs
}

func shared(a, b *big.Int) (count int64) {
	x, y := a.Bits(), b.Bits()
	for i := range min(len(x), len(y)) {
		count += int64(bits.OnesCount(uint(x[i] & y[i])))
	}
	return count
}
