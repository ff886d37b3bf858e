package offline

import (
	"math"
	"slices"

	"assay/schema"
)

// An index compares findings with the truth of one target.
type index struct {
	*reader
	entries []indexed
	weights []float64 // by term: lower for one that many entries use
	byTerm  [][]int   // the entries that use each term
	byClass [64][]int
	files   fileIndex

	thorough bool // pairs of unrelated classes get their signals too

	// These are reused for each finding.
	inFinding []*use // by term
	filed     []term // those of inFinding that are set
	compared  []comparison
	chosen    []bool // by entry
}

type indexed struct {
	document
	terms     []term // by mention, apart from the rest since most are only looked up
	uses      []use  // by mention
	endLine   int64
	classNorm float64
	classOnly bool // it says nothing but its class
	onlyOne   bool // its name is just a class, of which the target has no other entry
}

// A use is a mention, weighed for comparing.
type use struct {
	mention
	inWording  float64 // its coordinate in the document's unit vector
	inSpecific float64 // the same for specificWording
	ofName     float64 // its share of the title or name
}

// imaginedEntries pads the truth, since a word in all of three entries may still be rare.
const imaginedEntries = 10

func newIndex(truth []schema.TruthEntry) *index {
	x := &index{reader: newReader(builtIn(), len(truth)), entries: make([]indexed, len(truth)), chosen: make([]bool, len(truth))}
	for e := range truth {
		x.entries[e] = indexed{document: x.entry(&truth[e]), endLine: truth[e].EndLine}
	}
	x.byTerm, x.weights, x.inFinding = make([][]int, len(x.slots)), make([]float64, len(x.slots)), make([]*use, len(x.slots))
	for e, entry := range x.entries {
		for _, m := range entry.mentions {
			x.byTerm[m.term] = append(x.byTerm[m.term], e)
		}
		for class := range entry.head.each() {
			x.byClass[class] = append(x.byClass[class], e)
		}
	}
	logAll := math.Log(float64(len(truth) + imaginedEntries))
	for t, users := range x.byTerm {
		x.weights[t] = x.meaning(term(t)).weight * (1 - math.Log(float64(max(len(users), 1)))/logAll)
	}
	for e := range x.entries {
		entry := &x.entries[e]
		for _, m := range entry.mentions {
			entry.terms = append(entry.terms, m.term)
		}
		entry.uses, entry.classNorm = x.weigh(&entry.document), x.classNorm(&entry.document)
		entry.classOnly = !entry.located() && !slices.ContainsFunc(entry.mentions, func(m mention) bool { return m.specific })
		for class := range entry.head.each() {
			entry.onlyOne = entry.onlyOne || len(x.byClass[class]) == 1
		}
		entry.onlyOne = entry.onlyOne && !slices.ContainsFunc(entry.mentions, func(m mention) bool { return m.specific && m.part == title })
	}
	x.files = newFileIndex(x.entries)
	return x
}

// Where places tell entries apart, two texts that only name one class must not pass for alike. So there
// a word of the class counts less than once however often it comes, and every text is padded with other terms.
const (
	classWordWeight = 0.8
	imaginedTerms   = 5
)

// weigh leaves the words of a path out of the length: they count only where the other side writes of them.
func (x *index) weigh(d *document) []use {
	uses := make([]use, len(d.mentions))
	all, specific, name := 0.0, float64(imaginedTerms), 0.0
	for i, m := range d.mentions {
		weight := x.meaning(m.term).weight
		if int(m.term) < len(x.weights) {
			weight = x.weights[m.term]
		}
		u := use{mention: m, inWording: math.Sqrt(m.count) * weight, inSpecific: classWordWeight * weight}
		if m.specific {
			u.inSpecific = u.inWording
		}
		if m.part == title {
			u.ofName = weight
		}
		if m.part != filePath {
			all, specific, name = all+u.inWording*u.inWording, specific+u.inSpecific*u.inSpecific, name+u.ofName
		}
		uses[i] = u
	}
	all, specific = math.Sqrt(max(all, 1e-9)), math.Sqrt(specific)
	for i := range uses {
		u := &uses[i]
		u.inWording, u.inSpecific, u.ofName = min(1, u.inWording/all), u.inSpecific/specific, u.ofName/max(name, 1e-9)
	}
	return uses
}
