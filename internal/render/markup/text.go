// Package markup writes users' text and numbers for people: in the terminal, in Markdown,
// in LaTeX and in file names. Whatever a text holds, it stays text.
package markup

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Terminal returns s as one line that cannot move the cursor or reorder its neighbours.
// Line breaks and tabs become spaces; other control characters are spelled out, as \x1b or \u202e.
func Terminal(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return isControl(r) || r == unicode.ReplacementChar }) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case !isControl(r):
			b.WriteRune(r)
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case r <= unicode.MaxLatin1:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// blockMarker matches the start of a list item, a rule or a heading's underline. It ends at the character to escape.
var blockMarker = regexp.MustCompile(`^(?:(\d+[.)]|[-+])(?: |$)|([-=])[-= ]*$)`)

// Markdown returns s as inline text for a paragraph, a heading, a list item or a table cell.
// It escapes no more than it must, since people also read the source: run_1 and $2.50 are unchanged.
func Markdown(s string) string {
	s = strings.TrimSpace(Terminal(s))
	marker := -1
	if m := blockMarker.FindStringSubmatchIndex(s); m != nil {
		marker = max(m[3], m[5]) - 1
	}
	var b strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '<':
			b.WriteString("&lt;")
		case c == '>':
			b.WriteString("&gt;")
		case c == '&':
			b.WriteString("&amp;")
		case i == marker || isInlineSyntax(s[:i], c, s[i+1:]):
			b.WriteByte('\\')
			b.WriteByte(c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

func isInlineSyntax(before string, c byte, after string) bool {
	switch c {
	case '\\', '`', '*', '[', ']', '|', '~', '#':
		return true
	case '_':
		return before == "" || after == "" || !isAlphanumeric(before[len(before)-1]) || !isAlphanumeric(after[0])
	case '$': // before a digit it cannot close a formula
		return after == "" || !isDigit(after[0])
	case ':': // bare addresses would become links
		return strings.HasPrefix(after, "//")
	case '.':
		return len(before) >= 3 && strings.EqualFold(before[len(before)-3:], "www")
	}
	return false
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// Shorten cuts text to width characters, the last of which then marks the cut.
func Shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
