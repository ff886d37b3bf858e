package assign

import "slices"

// Greedy returns the entries of a largest assignment that prefers those early in order: it takes
// each entry for which a finding can be freed. The sets of entries that can be assigned together
// form a matroid, so an order by falling or rising worth gives the greatest or least total exactly.
func (g Graph) Greedy(order []int) []int {
	holder := filled(g.Findings, None)
	triedIn := make([]int, g.Findings)
	round := 1
	var place func(entry int) bool
	place = func(entry int) bool {
		edges := g.Edges[entry]
		if i := slices.IndexFunc(edges, func(e Edge) bool { return holder[e.Finding] == None }); i >= 0 {
			holder[edges[i].Finding] = entry
			return true
		}
		for _, edge := range edges {
			if triedIn[edge.Finding] != round {
				if triedIn[edge.Finding] = round; place(holder[edge.Finding]) {
					holder[edge.Finding] = entry
					return true
				}
			}
		}
		return false
	}
	var taken []int
	for _, entry := range order {
		// A failed search changes nothing, so what it tried stays ruled out for the next.
		if place(entry) {
			taken = append(taken, entry)
			round++
		}
	}
	return taken
}
