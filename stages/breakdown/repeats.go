package breakdown

import (
	"cmp"
	"maps"
	"slices"

	"assay/schema"
)

// record is how an entry or a target fared.
type record struct{ runs, successes int }

func (r results) repeats(costs []schema.Cost, runCost *float64) []schema.Repeat {
	entries := map[record]int{}
	for _, e := range r.truth {
		if !r.isFlags() {
			entries[record{r.counted[e.Target], r.finders[entryKey{e.Target, e.TruthID}]}]++
		}
	}
	targets, n := r.solves(costs)

	rows := make([]schema.Repeat, len(r.runs))
	foundInAny, foundInAll := chances(entries, len(rows))
	solvedInAny, solvedInAll := chances(targets, len(rows))
	for i := range rows {
		rows[i] = schema.Repeat{K: int64(i + 1), RecallAtK: foundInAny[i], RecallAllK: foundInAll[i], PassAtK: solvedInAny[i], PassAllK: solvedInAll[i]}
		if share := solvedInAny[i]; runCost != nil && share != nil && *share > 0 {
			rows[i].CostPerSolved = new(float64(i+1) * *runCost / (*share * float64(n)))
		}
	}
	return rows
}

// solves counts the records of the n targets that have a flag: beside truth, those of which some cost file says solved, yes or no.
func (r results) solves(costs []schema.Cost) (records map[record]int, n int) {
	successes := map[string]int{}
	for _, cost := range costs {
		if cost.Solved != nil && *cost.Solved {
			successes[cost.Target]++
		} else if cost.Solved != nil || r.isFlags() {
			successes[cost.Target] += 0
		}
	}
	records = map[record]int{}
	for target, count := range successes {
		runs := r.counted[target]
		if !r.isFlags() {
			runs = len(r.runs) // whether an attempt left a report says nothing of its flag
		}
		records[record{runs, count}]++
	}
	return records, len(successes)
}

// chances returns, for k from 1 to most, the share of items with a success in any of k runs, and in all k. Both are means
// over every choice of k of an item's runs, and so unbiased. They are nil for a k that some item has too few runs for.
func chances(items map[record]int, most int) (inAny, inAll []*float64) {
	sumAny, sumAll, total, known := make([]float64, most), make([]float64, most), 0, most
	for _, r := range slices.SortedFunc(maps.Keys(items), func(a, b record) int { return cmp.Or(a.runs-b.runs, a.successes-b.successes) }) {
		total, known = total+items[r], min(known, r.runs)
		none, all := 1.0, 1.0
		for drawn := range known {
			left := float64(r.runs - drawn)
			none *= float64(max(0, r.runs-r.successes-drawn)) / left
			all *= float64(max(0, r.successes-drawn)) / left
			sumAny[drawn] += float64(float64(items[r]) * (1 - none)) // the conversion keeps some CPUs from fusing
			sumAll[drawn] += float64(float64(items[r]) * all)
		}
	}
	inAny, inAll = make([]*float64, most), make([]*float64, most)
	for k := 0; k < known && total > 0; k++ {
		inAny[k], inAll[k] = new(sumAny[k]/float64(total)), new(sumAll[k]/float64(total))
	}
	return inAny, inAll
}
