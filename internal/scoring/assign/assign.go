// Package assign pairs truth entries with findings, one to one, on a sparse graph.
//
// Entries and findings are numbers from 0, in the order that breaks ties.
package assign

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// None stands for no partner.
const None = -1

// Edge lets an entry take a finding.
type Edge struct {
	Finding int
	Weight  int64 // not negative
}

// Graph lists each entry's edges, in any order.
type Graph struct {
	Edges    [][]Edge
	Findings int
}

// Best returns each entry's finding, or None. Of all assignments with the most pairs it picks
// the heaviest. Of those, it picks the one that gives entry 0 the lowest finding, then entry 1, and so on.
func (g Graph) Best() []int {
	s := newSolver(g)
	for row := range s.arcs {
		s.add(row)
	}
	s.breakTies()
	for row, column := range s.columnOf {
		if column >= g.Findings {
			s.columnOf[row] = None
		}
	}
	return s.columnOf
}

// solver is the Hungarian method with shortest augmenting paths. Rows are entries. Columns are
// the findings and then one per row that stands for going without, at a price that no weight makes up for.
//
// Throughout, slack is never negative, is 0 on assigned arcs, and a free column's price is 0.
type solver struct {
	arcs                  [][]arc // by column
	rowPrice, columnPrice []int64
	columnOf, rowOf       []int

	distance []int64 // of each column in the current search
	via      []int   // the row through which a search reached each column
}

type arc struct {
	column int
	cost   int64
}

const unreached = math.MaxInt64

func newSolver(g Graph) *solver {
	rows, columns := len(g.Edges), g.Findings+len(g.Edges)
	var heaviest int64
	for _, edges := range g.Edges {
		for _, edge := range edges {
			heaviest = max(heaviest, edge.Weight)
		}
	}
	s := &solver{
		arcs: make([][]arc, rows), rowPrice: make([]int64, rows), columnPrice: make([]int64, columns),
		columnOf: filled(rows, None), rowOf: filled(columns, None),
		distance: filled[int64](columns, unreached), via: make([]int, columns),
	}
	for row, edges := range g.Edges {
		arcs := make([]arc, 0, len(edges)+1)
		for _, edge := range edges {
			arcs = append(arcs, arc{edge.Finding, heaviest - edge.Weight})
		}
		slices.SortFunc(arcs, func(a, b arc) int { return cmp.Compare(a.column, b.column) })
		s.arcs[row] = append(arcs, arc{g.Findings + row, (heaviest + 1) * int64(rows+1)})
	}
	return s
}

func (s *solver) slack(row int, a arc) int64 {
	return a.cost - s.rowPrice[row] - s.columnPrice[a.column]
}

// add assigns one more row along the cheapest path to a free column, by Dijkstra's search.
func (s *solver) add(start int) {
	var queue frontier
	var reached []int
	free, toFree := None, int64(unreached)
	relax := func(row int, base int64) {
		for _, a := range s.arcs[row] {
			d := base + s.slack(row, a)
			if d >= s.distance[a.column] || d >= toFree {
				continue
			}
			if s.distance[a.column] == unreached {
				reached = append(reached, a.column)
			}
			s.distance[a.column], s.via[a.column] = d, row
			if s.rowOf[a.column] == None {
				free, toFree = a.column, d
			} else {
				heap.Push(&queue, arc{a.column, d})
			}
		}
	}
	relax(start, 0)
	for len(queue) > 0 && queue[0].cost < toFree {
		if next := heap.Pop(&queue).(arc); next.cost == s.distance[next.column] {
			relax(s.rowOf[next.column], next.cost)
		}
	}

	s.rowPrice[start] += toFree
	for _, column := range reached {
		if gain := toFree - s.distance[column]; gain > 0 {
			s.columnPrice[column] -= gain
			s.rowPrice[s.rowOf[column]] += gain
		}
		s.distance[column] = unreached
	}
	for column := free; column != None; {
		row := s.via[column]
		s.rowOf[column] = row
		column, s.columnOf[row] = s.columnOf[row], column
	}
}

// frontier is a heap of columns by distance.
type frontier []arc

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(arc)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

func filled[T any](n int, value T) []T { return slices.Repeat([]T{value}, n) }
