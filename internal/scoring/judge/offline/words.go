package offline

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokens yields the stretches of a text that may be one name in code, such as get_user or getUser.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && inToken(text[i]) {
				continue
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func inToken(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// uncamel turns getUser into "get User".
func uncamel(token string) string {
	var spaced strings.Builder
	for i := range len(token) {
		if i > 0 && isLower(token[i-1]) && isUpper(token[i]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteByte(token[i])
	}
	return spaced.String()
}

// words yields the runs of letters and digits in a text.
// Scripts that put no space between words yield each pair of neighbouring characters.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := -1, -1 // where the open word and the last unspaced character begin
		for i, r := range text {
			inWord := 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
			unspaced := false
			if r >= utf8.RuneSelf {
				unspaced = r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
				inWord = !unspaced && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
			}
			switch {
			case inWord && start < 0:
				start = i
			case !inWord && start >= 0:
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}
			if !unspaced {
				previous = -1
				continue
			}
			if previous >= 0 && !yield(text[previous:i+utf8.RuneLen(r)]) {
				return
			}
			previous = i
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

var suffixes = []string{"ation", "ating", "ated", "ate", "ing", "ion", "ied", "ed", "ly", "ie", "e", "y"}

// stem cuts the common English endings off a lower-case word.
func stem(word string) string {
	const shortest = 3
	if len(word) > shortest && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= shortest {
			return rest
		}
	}
	return word
}
