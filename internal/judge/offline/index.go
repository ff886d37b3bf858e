package offline

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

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

// How much a word of the entry's name counts, by the part of the finding that has it.
var (
	titleCredit = [...]float64{title: 1, description: 0, steps: 0}
	textCredit  = [...]float64{title: 1, description: 1, steps: 0.5}
)

// compare returns a comparison for each entry. The next call reuses the slice.
func (x *index) compare(finding *document) []comparison {
	clear(x.compared)
	norm := x.norm(finding)
	for _, m := range finding.mentions {
		if int(m.term) >= len(x.postings) {
			continue
		}
		inWording, inTitle, inText := x.coordinate(m)/norm, titleCredit[m.part], textCredit[m.part]
		for _, p := range x.postings[m.term] {
			s := &x.compared[p.entry].signals
			s[wording] += inWording * p.inWording
			s[nameInTitle] += inTitle * p.ofName
			s[nameInText] += inText * p.ofName
		}
	}
	classNorm, related, elsewhere := x.classNorm(finding), x.related(finding.head|finding.body), 1.0
	if finding.hasURL {
		elsewhere = 2
	}
	for e := range x.entries {
		entry, c := &x.entries[e], &x.compared[e]
		sameCWE := slices.ContainsFunc(finding.cwes, func(cwe string) bool { return slices.Contains(entry.cwes, cwe) })
		switch {
		case finding.head != 0 && entry.head != 0:
			c.signals[sameClass] = x.classProduct(finding, &entry.document) / (classNorm * entry.classNorm)
			c.unrelated = finding.head&^x.broad != 0 && entry.head&^x.broad != 0 && related&(entry.head|entry.body) == 0
		case sameCWE:
			c.signals[sameClass] = 1
		default: // The vocabulary knows nothing of one side, so the name stands in for the class.
			c.signals[sameClass] = c.signals[nameInText]
		}
		if len(finding.endpoints) == 0 || len(entry.endpoints) == 0 {
			continue
		}
		if sharedEndpoint(finding, &entry.document) == "" {
			c.signals[otherEndpoint] = elsewhere
		} else {
			c.samePlace = finding.hasURL && finding.head&entry.head&^x.broad != 0
		}
	}
	return x.compared
}

// classProduct is the dot product of two documents' classes. A class counts half in a body,
// and a broad one counts less than a precise one.
func (x *index) classProduct(a, b *document) float64 {
	if (a.head|a.body)&(b.head|b.body) == 0 {
		return 0
	}
	const inBody, ifBroad = 0.5, 0.3
	size := func(c classes) float64 { return (c &^ x.broad).count() + ifBroad*(c&x.broad).count() }
	return size(a.head&b.head) + inBody*size(a.head&b.body|a.body&b.head) + inBody*inBody*size(a.body&b.body)
}

func (x *index) classNorm(d *document) float64 { return math.Sqrt(x.classProduct(d, d)) }

// sharedEndpoint returns an endpoint of the entry that the finding names, or "".
// Either may have a longer prefix, and the finding may fill in an id at the end.
func sharedEndpoint(finding, entry *document) string {
	for _, known := range entry.endpoints {
		for _, named := range finding.endpoints {
			rest, below := strings.CutPrefix(named, known)
			if below && strings.HasPrefix(rest, "/") || strings.HasSuffix(named, known) || strings.HasSuffix(known, named) {
				return known
			}
		}
	}
	return ""
}

// explain says what a finding and an entry have in common.
func (x *index) explain(finding, entry *document, c *comparison) string {
	var reason strings.Builder
	shared := finding.head & entry.head
	if precise := shared &^ x.broad; precise != 0 {
		shared = precise
	}
	if shared != 0 {
		fmt.Fprintf(&reason, "same class (%s); ", x.names[bits.TrailingZeros64(uint64(shared))])
	}
	if endpoint := sharedEndpoint(finding, entry); endpoint != "" {
		fmt.Fprintf(&reason, "same endpoint (%s); ", endpoint)
	}
	fmt.Fprintf(&reason, "wording %.0f%% alike", 100*c.signals[wording])
	return reason.String()
}
