package offline

import (
	"math"
	"slices"
	"strings"

	"assay/internal/scoring/judge"
	"assay/schema"
)

// Atlas tells how findings lie to the truth of one target.
type Atlas struct {
	*index
	truth []schema.TruthEntry
}

// NewAtlas indexes a target's entries.
func NewAtlas(truth []schema.TruthEntry) Atlas {
	a := Atlas{newIndex(truth), truth}
	a.thorough = true // when nothing matches, one entry is still nearest
	return a
}

// Nearest returns the real entry that comes closest to matching the findings, or nil if the target has none.
func (a Atlas) Nearest(findings []judge.Question) *schema.TruthEntry {
	scores := make([]float64, len(a.truth))
	for _, q := range findings {
		finding := a.probe(q)
		for _, c := range a.compare(&finding) {
			scores[c.entry] += fitted.score(&c) - fitted.bias
		}
	}
	var nearest *schema.TruthEntry
	best := math.Inf(-1)
	for e, score := range scores {
		if a.truth[e].IsVulnerable && score > best {
			nearest, best = &a.truth[e], score
		}
	}
	return nearest
}

// Class returns the precise class that most of the findings name, and its CWE. Both may be "".
func (a Atlas) Class(findings []judge.Question) (name, cwe string) {
	var votes [64]int
	for _, q := range findings {
		for class := range (a.finding(q).head &^ a.broad).each() {
			votes[class]++
		}
	}
	most := slices.Max(votes[:])
	if 2*most <= len(findings) {
		return "", ""
	}
	class := slices.Index(votes[:], most)
	return strings.ToUpper(a.names[class][:1]) + a.names[class][1:], a.mainCWEs[class]
}

// ClassOf returns the name of the first class that has a CWE, or "".
func ClassOf(cwe string) string {
	v := builtIn()
	for class := range v.byCWE[cwe].each() {
		return v.names[class]
	}
	return ""
}
