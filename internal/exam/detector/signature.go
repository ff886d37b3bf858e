package detector

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/sys/lazy"
)

// signature is a pattern with a name. Text must hold one of the clues before the pattern is tried,
// or even compiled, so ordinary logs cost next to nothing.
type signature struct {
	name    string
	clues   []string // in lower case
	pattern func() *regexp.Regexp
}

// newSignature takes the clues with spaces between them, and the alternatives of the pattern.
func newSignature(name, clues string, alternatives ...string) signature {
	return signature{name, strings.Fields(clues), lazy.Regexp(strings.Join(alternatives, "|"))}
}

func (s signature) worthTrying(lower string) bool {
	return slices.ContainsFunc(s.clues, func(clue string) bool { return strings.Contains(lower, clue) })
}
