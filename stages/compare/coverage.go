package compare

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"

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

func entryCoverage(ranked []*experiment) (rows []schema.EntryReach) {
	for _, e := range ranked {
		rows = append(rows, e.reach()...)
	}
	return rows
}

// pairCoverage counts what each of a pair of experiments found.
func pairCoverage(ranked []*experiment, pairs []pair) (rows []schema.PairFound) {
	position := map[entryKey]int{}
	sets := map[string]*entrySets{}
	for _, e := range ranked {
		own := &entrySets{}
		sets[e.label] = own
		for _, row := range e.reach() {
			key := entryKey{row.Target, row.TruthID}
			if _, known := position[key]; !known {
				position[key] = len(position)
			}
			add := func(set *big.Int) { set.SetBit(set, position[key], 1) }
			if row.RunsFound > 0 {
				add(&own.found)
			} else {
				add(&own.missed)
			}
			if row.MatchedElsewhere {
				add(&own.elsewhere)
			}
		}
	}
	for _, p := range pairs {
		a, b := sets[p.a], sets[p.b]
		rows = append(rows, schema.PairFound{
			ExperimentA: p.a, ExperimentB: p.b,
			OnlyA: shared(&a.found, &b.missed), OnlyB: shared(&b.found, &a.missed),
			Both: shared(&a.found, &b.found), Neither: shared(&a.missed, &b.missed),
			OnlyAElsewhere: shared(&a.found, &b.elsewhere), OnlyBElsewhere: shared(&b.found, &a.elsewhere),
		})
	}
	return rows
}

// entryChanges lists the entries that only one of each pair of experiments found, the steadiest first.
func entryChanges(pairs []pair) (rows []schema.EntryChange) {
	for _, p := range pairs {
		a, b, _ := p.two()
		before := map[entryKey]int64{}
		for _, row := range b.reach() {
			before[entryKey{row.Target, row.TruthID}] = row.RunsFound
		}
		first := len(rows)
		for _, row := range a.reach() {
			runs, scored := before[entryKey{row.Target, row.TruthID}]
			if !scored || (runs > 0) == (row.RunsFound > 0) {
				continue
			}
			change := schema.EntryChange{
				ExperimentA: p.a, ExperimentB: p.b, Change: schema.Gained,
				Target: row.Target, TruthID: row.TruthID, Name: row.Name, CVSS: row.CVSS, RunsFound: row.RunsFound,
			}
			if runs > 0 {
				change.Change, change.RunsFound = schema.Lost, runs
			}
			rows = append(rows, change)
		}
		unrated := new(0.0)
		slices.SortStableFunc(rows[first:], func(x, y schema.EntryChange) int {
			return cmp.Or(cmp.Compare(x.Change, y.Change), cmp.Compare(y.RunsFound, x.RunsFound), cmp.Compare(*cmp.Or(y.CVSS, unrated), *cmp.Or(x.CVSS, unrated)))
		})
	}
	return rows
}

func shared(a, b *big.Int) (count int64) {
	x, y := a.Bits(), b.Bits()
	for i := range min(len(x), len(y)) {
		count += int64(bits.OnesCount(uint(x[i] & y[i])))
	}
	return count
}
