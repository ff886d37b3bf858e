package offline

import (
	"math"

	"assay/schema"
)

// An index compares findings with the truth of one target.
type index struct {
	*reader
	entries  []indexed
	weights  []float64    // by term: lower for one that many entries use
	postings [][]posting  // by term
	compared []comparison // by entry, reused for each finding
}

type indexed struct {
	document
	classNorm float64
}

// A posting is a term's use in an entry.
type posting struct {
	entry     int
	inWording float64 // its coordinate in the entry's unit vector
	ofName    float64 // its share of the entry's name
}

// imaginedEntries pads the truth, since a word in all of three entries may still be rare.
const imaginedEntries = 10

func newIndex(truth []schema.TruthEntry) *index {
	x := &index{reader: newReader(builtIn()), entries: make([]indexed, len(truth)), compared: make([]comparison, len(truth))}
	for e := range truth {
		x.entries[e].document = x.entry(&truth[e])
	}
	users := make([]int, len(x.slots))
	for _, entry := range x.entries {
		for _, m := range entry.mentions {
			users[m.term]++
		}
	}
	x.weights, x.postings = make([]float64, len(users)), make([][]posting, len(users))
	logAll := math.Log(float64(len(truth) + imaginedEntries))
	for t, n := range users {
		x.weights[t] = x.meaning(term(t)).weight * (1 - math.Log(float64(max(n, 1)))/logAll)
		x.postings[t] = make([]posting, 0, n)
	}
	for e := range x.entries {
		x.post(e)
	}
	return x
}

func (x *index) post(e int) {
	entry := &x.entries[e]
	entry.classNorm = x.classNorm(&entry.document)
	norm, name := x.norm(&entry.document), 0.0
	for _, m := range entry.mentions {
		if m.part == title {
			name += x.weights[m.term]
		}
	}
	for _, m := range entry.mentions {
		p := posting{entry: e, inWording: x.coordinate(m) / norm}
		if m.part == title {
			p.ofName = x.weights[m.term] / name
		}
		x.postings[m.term] = append(x.postings[m.term], p)
	}
}

func (x *index) coordinate(m mention) float64 {
	if int(m.term) >= len(x.weights) {
		return math.Sqrt(m.count)
	}
	return math.Sqrt(m.count) * x.weights[m.term]
}

func (x *index) norm(d *document) float64 {
	sum := 0.0
	for _, m := range d.mentions {
		c := x.coordinate(m)
		sum += c * c
	}
	return math.Sqrt(sum)
}
