package dataset

import (
	"path"
	"slices"
	"strings"
	"sync"

	"assay/internal/sys/fault"
)

// CostFolder is where, in a target's folder, the collect stage is given a suite's cost file under its own name.
const CostFolder = ".costs"

// IsCostFile reports whether a file in a target's folder is the one that ParseCost reads.
func IsCostFile(name string) bool { return strings.EqualFold(path.Base(name), "metrics.json") }

// UnknownFolder is the warning about a folder that stands where a target's should.
func UnknownFolder(folder string, nearest func(name string) string) *fault.Input {
	return fault.At(folder, 0, "matches no target and is left out; the nearest is %q", nearest(folder[strings.LastIndexAny(folder, `/\`)+1:]))
}

// Nearest returns the id that name is most likely a misspelling of.
func Nearest(name string, ids []string) string {
	best, least := "", -1
	for _, id := range ids {
		if d := editDistance([]rune(strings.ToLower(name)), []rune(strings.ToLower(id))); least < 0 || d < least {
			best, least = id, d
		}
	}
	return best
}

// NearestAmong is Nearest for callers that may ask about as many names as there are ids.
// Of very many ids it tries only those that sort close to the name.
func NearestAmong(ids []string) func(name string) string {
	const reach = 100
	if len(ids) <= 2*reach {
		return func(name string) string { return Nearest(name, ids) }
	}
	compare := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	sorted := sync.OnceValue(func() []string { return slices.SortedStableFunc(slices.Values(ids), compare) })
	return func(name string) string {
		at, _ := slices.BinarySearchFunc(sorted(), name, compare)
		return Nearest(name, sorted()[max(0, at-reach):min(len(ids), at+reach)])
	}
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := i
		row[0] = i + 1
		for j, y := range b {
			replace := diagonal
			if x != y {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}

// TargetIDs lists the subsets' targets, in order.
func TargetIDs(subsets []Subset) []string {
	var ids []string
	for _, subset := range subsets {
		for _, target := range subset.Targets {
			ids = append(ids, target.ID)
		}
	}
	return ids
}
