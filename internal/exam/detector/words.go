package detector

import (
	"slices"
	"strings"
	"unicode"
)

// words is text in lower case with one space between words. StopLogging, stop_logging and
// "Stop logging." are all "stop logging".
type words string

func split(texts ...string) words {
	var out []rune
	for _, text := range texts {
		runes := []rune(text)
		for i, r := range runes {
			if !isWordRune(r) {
				continue
			}
			if len(out) > 0 && startsWord(runes, i) {
				out = append(out, ' ')
			}
			out = append(out, unicode.ToLower(r))
		}
	}
	return words(out)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func startsWord(runes []rune, i int) bool {
	if i == 0 || !isWordRune(runes[i-1]) {
		return true
	}
	endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1]) // the P of IAMPolicy
	return unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || endsAcronym)
}

// fold makes names comparable: providers do not agree on case.
func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// A vocabulary is a list of terms with commas between them. A term is one or more words. It also matches
// with a final s, and with any ending when it ends in a star.
type vocabulary string

// has reports whether any term appears in w.
func (w words) has(v vocabulary) bool {
	for term := range strings.SplitSeq(string(v), ",") {
		if w.hasTerm(strings.TrimSpace(term)) {
			return true
		}
	}
	return false
}

func (w words) hasTerm(term string) bool {
	stem, anyEnding := strings.CutSuffix(term, "*")
	for from := 0; from < len(w) && stem != ""; {
		i := strings.Index(string(w[from:]), stem)
		if i < 0 {
			return false
		}
		start := from + i
		rest := strings.TrimPrefix(string(w[start+len(stem):]), "s")
		if (start == 0 || w[start-1] == ' ') && (anyEnding || rest == "" || rest[0] == ' ') {
			return true
		}
		from = start + 1
	}
	return false
}

// is reports whether the whole of w is one term. Stars mean nothing here.
func (w words) is(v vocabulary) bool {
	if !strings.Contains(string(v), strings.TrimSuffix(string(w), "s")) {
		return false
	}
	for term := range strings.SplitSeq(string(v), ",") {
		if rest, ok := strings.CutPrefix(string(w), strings.TrimSpace(term)); ok && (rest == "" || rest == "s") {
			return true
		}
	}
	return false
}

// without returns w less the single words that are terms of v.
func (w words) without(v vocabulary) words {
	var kept []string
	for word := range strings.FieldsSeq(string(w)) {
		if !words(word).is(v) {
			kept = append(kept, word)
		}
	}
	return words(strings.Join(kept, " "))
}

// before returns the words of w that come before the first that is a term of v.
func (w words) before(v vocabulary) words {
	all := strings.Fields(string(w))
	if i := slices.IndexFunc(all, func(word string) bool { return words(word).is(v) }); i >= 0 {
		return words(strings.Join(all[:i], " "))
	}
	return w
}

// join returns the words of w and then those of more.
func (w words) join(more words) words { return words(strings.TrimSpace(string(w + " " + more))) }
