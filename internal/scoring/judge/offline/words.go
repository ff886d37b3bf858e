package offline

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

var systemFolders = []string{"/bin/", "/etc/", "/proc/", "/root/", "/tmp/", "/usr/", "/var/"}

// endpoints yields the paths in a lower-case text, without what varies between two mentions of
// one route: both "https://host/api/v2/orders/17?x=1" and "/orders/{id}" yield "/orders".
func endpoints(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			slash := strings.IndexByte(text, '/')
			if slash < 0 {
				return
			}
			end := len(text)
			if n := strings.IndexAny(text[slash:], " \t\r\n?#,;\"'`)]\\"); n >= 0 {
				end = slash + n
			}
			path := text[slash:end]
			if hosted, ok := strings.CutPrefix(path, "//"); ok {
				_, path, _ = strings.Cut(hosted, "/")
			} else if slash > 0 && !strings.ContainsRune(" \t\r\n\"'`([=", rune(text[slash-1])) {
				path = "" // "read/write", "</script>"
			} else if slices.ContainsFunc(systemFolders, func(folder string) bool { return strings.HasPrefix(path, folder) }) {
				path = ""
			}
			if route := fixedSegments(path); route != "" && !yield(route) {
				return
			}
			text = text[end:]
		}
	}
}

func fixedSegments(path string) string {
	var route strings.Builder
	for segment := range strings.SplitSeq(strings.TrimRight(path, ".:"), "/") {
		if segment == "api" || strings.Trim(segment, "v0123456789.") == "" || strings.ContainsAny(segment, "{<[:$*") {
			continue
		}
		route.WriteByte('/')
		route.WriteString(segment)
	}
	return route.String()
}
