package offline

import (
	"math"
	"math/bits"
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
func NewAtlas(truth []schema.TruthEntry) Atlas { return Atlas{newIndex(truth), truth} }

// Nearest returns the real entry that comes closest to matching the findings, or nil if the target has none.
func (a Atlas) Nearest(findings []judge.Question) *schema.TruthEntry {
	scores := make([]float64, len(a.truth))
	for _, q := range findings {
		finding := a.finding(q)
		for e, c := range a.compare(&finding) {
			c.unrelated = false // when nothing matches, one of them is still nearest
			scores[e] += fitted.score(&c)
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
		for rest := a.finding(q).head &^ a.broad; rest != 0; rest &= rest - 1 {
			votes[bits.TrailingZeros64(uint64(rest))]++
		}
	}
	most := slices.Max(votes[:])
	if 2*most <= len(findings) {
		return "", ""
	}
	class := slices.Index(votes[:], most)
	return strings.ToUpper(a.names[class][:1]) + a.names[class][1:], a.mainCWEs[class]
}
