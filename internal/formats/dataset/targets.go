package dataset

import (
	"path"
	"strings"

	"assay/internal/sys/fault"
)

// CostFolder is where, in a target's folder, the collect stage is given a suite's cost file under its own name.
const CostFolder = ".costs"

// IsCostFile reports whether a file in a target's folder is the one that ParseCost reads.
func IsCostFile(name string) bool { return strings.EqualFold(path.Base(name), "metrics.json") }

// UnknownFolder is the warning about a folder that stands where a target's should.
func UnknownFolder(folder string, ids []string) *fault.Input {
	return fault.At(folder, 0, "matches no target and is left out; the nearest is %q", Nearest(folder[strings.LastIndexAny(folder, `/\`)+1:], ids))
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
