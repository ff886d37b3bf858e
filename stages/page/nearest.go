package page

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"assay/internal/scoring/similarity"
	"assay/schema"
)

const (
	maxNearest = 3
	maxPairs   = 10_000_000 // of a false positive and an entry; keeps the time linear when both are many
)

// neighbours finds the entries that a false positive most resembles, so that a reader can check the verdict.
type neighbours struct {
	targets map[string]*targetEntries
	pairs   int
}

type targetEntries struct {
	numbers []int
	truth   []schema.TruthEntry
	measure *similarity.Measure // made on first use
	byPlace map[string][]int    // indexes into truth
}

func newNeighbours(truth []schema.TruthEntry) *neighbours {
	n := &neighbours{targets: map[string]*targetEntries{}}
	for i, e := range truth {
		if n.targets[e.Target] == nil {
			n.targets[e.Target] = &targetEntries{byPlace: map[string][]int{}}
		}
		t := n.targets[e.Target]
		for _, name := range []string{placeName(e.File), placeName(e.URL), placeName(e.TestCase)} {
			t.byPlace[name] = append(t.byPlace[name], len(t.truth))
		}
		t.numbers, t.truth = append(t.numbers, i+1), append(t.truth, e)
	}
	return n
}

// placeName is the last part of a path or a URL, without its extension.
func placeName(place string) string {
	place, _, _ = strings.Cut(strings.ReplaceAll(place, `\`, "/"), "?")
	name := path.Base(place)
	return strings.ToLower(strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "./"))
}

// of returns entries' numbers, the nearest first: those at a place of the same name, then by shared words and CWE.
// It reports false once too many pairs have been measured.
func (n *neighbours) of(f *schema.Finding, placeNames []string) (numbers []int, measured bool) {
	t := n.targets[f.Target]
	if t == nil {
		return nil, true
	}
	if n.pairs += len(t.truth); n.pairs > maxPairs {
		return nil, false
	}
	if t.measure == nil {
		t.measure = similarity.New(t.truth)
	}
	t.measure.Load(f)
	nearness := make([]int64, len(t.truth))
	for _, name := range placeNames {
		if name != "" {
			for _, i := range t.byPlace[name] {
				nearness[i] = 2 * similarity.Most
			}
		}
	}
	var best []int
	for i := range t.truth {
		if nearness[i] += t.measure.To(i); f.CWE != "" && f.CWE == t.truth[i].CWE {
			nearness[i] += similarity.Most / 5
		}
		if nearness[i] > 0 && (len(best) < maxNearest || nearness[i] > nearness[best[maxNearest-1]]) {
			best = append(best, i)
			slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(nearness[b], nearness[a]) })
			best = best[:min(len(best), maxNearest)]
		}
	}
	for _, i := range best {
		numbers = append(numbers, t.numbers[i])
	}
	return numbers, true
}
