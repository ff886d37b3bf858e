package offline

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"

	"assay/internal/scoring/judge"
)

// A probe is a finding, arranged for comparing with one target's entries.
type probe struct {
	document
	sites     []site
	classNorm float64
	family    classes // its head, with their families
	related   classes // the same with its body
	detailed  bool    // it has a place, or a description that says more than its class
	seed      uint64  // spreads findings over entries that cannot be told apart
}

// probe also files the finding's terms in x.inFinding, where they stay until the next call.
func (x *index) probe(q judge.Question) probe {
	for _, t := range x.filed {
		x.inFinding[t] = nil
	}
	x.filed = x.filed[:0]
	p := probe{document: x.finding(q)}
	uses := x.weigh(&p.document)
	for i := range uses {
		u := &uses[i]
		if int(u.term) < len(x.inFinding) {
			x.inFinding[u.term], x.filed = u, append(x.filed, u.term)
		}
		p.detailed = p.detailed || u.specific && u.part != title
	}
	for _, at := range p.files {
		p.sites = append(p.sites, x.files.resolve(at))
	}
	for _, text := range []string{q.Finding.Title, q.Finding.Description} {
		for at := range x.files.cited(text) {
			// With no line, a name may be no file at all (Node.js), and tells less than a location does.
			if s := x.files.resolve(at); at.line > 0 || s.spots != nil && p.files == nil {
				p.sites = append(p.sites, s)
			}
		}
	}
	p.classNorm, p.family, p.related = x.classNorm(&p.document), x.related(p.head), x.related(p.head|p.body)
	p.detailed = p.detailed || p.located()
	hash := fnv.New64a()
	hash.Write([]byte(q.Finding.FindingID + q.Finding.Title))
	p.seed = hash.Sum64()
	return p
}

// maxCandidates bounds the work on one finding, however large the truth.
const maxCandidates = 128

// candidates returns the entries that a finding is compared with, in ascending order. In a large truth they are
// the nearest in its files, and then those that share its rarest terms and classes.
func (x *index) candidates(p *probe) []int {
	chosen := make([]int, 0, min(len(x.entries), maxCandidates))
	if len(x.entries) <= maxCandidates {
		for e := range x.entries {
			chosen = append(chosen, e)
		}
		return chosen
	}
	add := func(e int) {
		if !x.chosen[e] && len(chosen) < maxCandidates {
			x.chosen[e], chosen = true, append(chosen, e)
		}
	}
	for _, s := range p.sites {
		reach := max(1, maxCandidates/4/len(p.sites))
		at, _ := slices.BinarySearchFunc(s.spots, s.line, func(s spot, line int64) int { return cmp.Compare(s.line, line) })
		for _, near := range s.spots[max(0, at-reach):min(len(s.spots), at+reach)] {
			add(near.entry)
		}
	}
	var lists [][]int
	for _, t := range x.filed {
		lists = append(lists, x.byTerm[t])
	}
	for class := range p.head.each() {
		lists = append(lists, x.byClass[class])
	}
	slices.SortStableFunc(lists, func(a, b []int) int { return len(a) - len(b) })
	for _, list := range lists {
		for i := 0; i < len(list) && len(chosen) < maxCandidates; i++ {
			add(list[(int(p.seed%math.MaxInt32)+i)%len(list)])
		}
	}
	for _, e := range chosen {
		x.chosen[e] = false
	}
	slices.Sort(chosen)
	return chosen
}
