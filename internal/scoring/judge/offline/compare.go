package offline

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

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
		atEndpoint := sharedEndpoint(finding, &entry.document) != ""
		if !atEndpoint && len(finding.endpoints) > 0 && len(entry.endpoints) > 0 {
			c.signals[otherEndpoint] = elsewhere
		}
		c.samePlace = finding.head&entry.head&^x.broad != 0 && (atEndpoint && finding.hasURL || sharesFile(finding, &entry.document))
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

func sharesFile(finding, entry *document) bool {
	for _, known := range entry.files {
		for _, named := range finding.files {
			if strings.HasSuffix(named, known) || strings.HasSuffix(known, named) {
				return true
			}
		}
	}
	return false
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
	if sharesFile(finding, entry) {
		reason.WriteString("same file; ")
	}
	fmt.Fprintf(&reason, "wording %.0f%% alike", 100*c.signals[wording])
	return reason.String()
}
