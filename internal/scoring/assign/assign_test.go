package assign

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGraph(rng *rand.Rand) Graph {
	g := Graph{Edges: make([][]Edge, rng.IntN(7)), Findings: rng.IntN(7)}
	density, weights := rng.Float64(), []int64{1, 2, 3, 10000}[rng.IntN(4)] // few weights make many ties
	for entry := range g.Edges {
		for _, finding := range rng.Perm(g.Findings) {
			if rng.Float64() < density {
				g.Edges[entry] = append(g.Edges[entry], Edge{finding, rng.Int64N(weights)})
			}
		}
	}
	return g
}

// everyAssignment visits all one-to-one assignments.
func everyAssignment(g Graph, chosen []int, pairs int, weight int64, visit func(chosen []int, pairs int, weight int64)) {
	if len(chosen) == len(g.Edges) {
		visit(chosen, pairs, weight)
		return
	}
	everyAssignment(g, append(chosen, None), pairs, weight, visit)
	for _, edge := range g.Edges[len(chosen)] {
		if !slices.Contains(chosen, edge.Finding) {
			everyAssignment(g, append(chosen, edge.Finding), pairs+1, weight+edge.Weight, visit)
		}
	}
}

func TestBestEqualsBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	noneLast := func(a, b int) int { return cmp.Compare(uint(a), uint(b)) }
	for range 5000 {
		g := randomGraph(rng)
		want, mostPairs, mostWeight := []int(nil), -1, int64(0)
		everyAssignment(g, nil, 0, 0, func(chosen []int, pairs int, weight int64) {
			if cmp.Or(cmp.Compare(pairs, mostPairs), cmp.Compare(weight, mostWeight), slices.CompareFunc(want, chosen, noneLast)) > 0 {
				want, mostPairs, mostWeight = slices.Clone(chosen), pairs, weight
			}
		})
		if got := g.Best(); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, want %v", g, got, want)
		}
	}
}

func TestGreedyGivesTheExactRange(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		g := randomGraph(rng)
		points, rising := make([]int, len(g.Edges)), make([]int, len(g.Edges))
		for entry := range points {
			points[entry], rising[entry] = rng.IntN(50), entry
		}
		mostPairs, least, greatest := -1, 0, 0
		everyAssignment(g, nil, 0, 0, func(chosen []int, pairs int, _ int64) {
			if pairs > mostPairs {
				mostPairs, least, greatest = pairs, math.MaxInt, 0
			}
			total := 0
			for entry, finding := range chosen {
				if finding != None {
					total += points[entry]
				}
			}
			if pairs == mostPairs {
				least, greatest = min(least, total), max(greatest, total)
			}
		})
		slices.SortFunc(rising, func(a, b int) int { return points[a] - points[b] })
		for _, want := range []int{least, greatest} {
			taken, total := g.Greedy(rising), 0
			for _, entry := range taken {
				total += points[entry]
			}
			if len(taken) != mostPairs || total != want {
				t.Fatalf("%+v, points %v: %d pairs worth %d, want %d worth %d", g, points, len(taken), total, mostPairs, want)
			}
			slices.Reverse(rising)
		}
	}
}

// One target with 3,000 entries, where each finding matches ten.
func BenchmarkBest(b *testing.B) {
	for _, shape := range []struct {
		name     string
		findings int
		weights  int64
	}{{"20000 findings", 20000, 10000}, {"20000 findings, all tied", 20000, 1}, {"2500 findings", 2500, 10000}, {"2500 findings, all tied", 2500, 1}} {
		rng := rand.New(rand.NewPCG(3, 3))
		g := Graph{Edges: make([][]Edge, 3000), Findings: shape.findings}
		for finding := range g.Findings {
			for k := range 10 {
				entry := k*300 + rng.IntN(300)
				g.Edges[entry] = append(g.Edges[entry], Edge{finding, rng.Int64N(shape.weights)})
			}
		}
		b.Run(shape.name, func(b *testing.B) {
			for b.Loop() {
				g.Best()
			}
		})
	}
}
