package score

import (
	"maps"
	"slices"

	"assay/schema"
)

// Found says which runs found each truth entry of a scope.
type Found struct {
	Runs   []string
	Finder map[string][]string // by truth id; empty for an entry that none found
	byRun  map[string]map[string]bool
}

// FoundIn reads a coverage table for a subset, or for the unweighted overall.
func FoundIn(coverage []schema.EntryFound, scope string) Found {
	f := Found{Finder: map[string][]string{}, byRun: map[string]map[string]bool{}}
	for _, row := range coverage {
		if f.byRun[row.Run] == nil {
			f.Runs, f.byRun[row.Run] = append(f.Runs, row.Run), map[string]bool{}
		}
		if !schema.IsHeadline(scope) && scope != row.Subset {
			continue
		}
		finders := f.Finder[row.TruthID]
		if row.Found {
			finders, f.byRun[row.Run][row.TruthID] = append(finders, row.Run), true
		}
		f.Finder[row.TruthID] = finders
	}
	return f
}

// Classes sorts the entries by how many runs found them. With one run, found is found by all.
func (f Found) Classes() (all, some, one, none []string) {
	for _, id := range slices.Sorted(maps.Keys(f.Finder)) {
		switch len(f.Finder[id]) {
		case 0:
			none = append(none, id)
		case len(f.Runs):
			all = append(all, id)
		case 1:
			one = append(one, id)
		default:
			some = append(some, id)
		}
	}
	return all, some, one, none
}

// Jaccard returns the share of what either run found that both did: 1 when neither found anything.
func (f Found) Jaccard(a, b string) float64 {
	both := 0
	for id := range f.byRun[a] {
		if f.byRun[b][id] {
			both++
		}
	}
	either := len(f.byRun[a]) + len(f.byRun[b]) - both
	if either == 0 {
		return 1
	}
	return float64(both) / float64(either)
}
