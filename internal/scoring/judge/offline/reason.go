package offline

import (
	"fmt"
	"math/bits"
	"strings"
)

// explain says what the last probe and an entry have in common.
func (x *index) explain(finding *probe, c *comparison) string {
	entry := &x.entries[c.entry]
	var reason strings.Builder
	shared := finding.head & entry.head
	if precise := shared &^ x.broad; precise != 0 {
		shared = precise
	}
	if shared != 0 {
		fmt.Fprintf(&reason, "same class (%s); ", x.names[bits.TrailingZeros64(uint64(shared))])
	}
	if endpoint, fit := sharedEndpoint(&finding.document, &entry.document); fit > 0 {
		fmt.Fprintf(&reason, "same endpoint (%s); ", endpoint)
	}
	switch lines, inFile := linesApart(finding, entry); {
	case lines == 0:
		reason.WriteString("same file and line; ")
	case lines == 1:
		reason.WriteString("same file, 1 line apart; ")
	case lines > 1:
		fmt.Fprintf(&reason, "same file, %d lines apart; ", lines)
	case inFile:
		reason.WriteString("same file; ")
	case c.signals[elsewhere] > 0:
		reason.WriteString("another place; ")
	}
	fmt.Fprintf(&reason, "wording %.0f%% alike", 100*max(c.signals[wording], c.signals[specificWording]))
	if words := x.sharedWords(finding, entry); words != nil {
		fmt.Fprintf(&reason, " (%s)", strings.Join(words, ", "))
	}
	return reason.String()
}

// sharedWords returns the first few of an entry's specific words that the last probe has too.
func (x *index) sharedWords(finding *probe, entry *indexed) (words []string) {
	const few = 3
	for _, known := range entry.uses {
		if shares(x.inFinding[known.term], &known) && x.isSpecific(known.mention, classInCommon(finding, entry)) {
			if words = append(words, x.spell(known.term)); len(words) == few {
				break
			}
		}
	}
	return words
}
