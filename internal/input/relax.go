package input

import (
	"bytes"

	"golang.org/x/text/transform"
)

// relaxer turns what people and Python write for JSON into JSON, and keeps every line where it is.
// It drops comments, Markdown's code fences and a comma before a closing bracket.
// NaN is a missing value, and Infinity becomes text, which no reader takes for a number.
type relaxer struct {
	quoted, escaped, inComment bool
	inLine                     bool // the line has more than spaces so far
	last                       byte
}

var pythonWords = [][2]string{{"NaN", "null"}, {"Infinity", `"Infinity"`}, {"-Infinity", `"-Infinity"`}}

const (
	lookahead     = 256 // how far after a comma its bracket may be
	longestChange = len(`"-Infinity"`)
)

func (r *relaxer) Reset() { *r = relaxer{} }

func (r *relaxer) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest, room := src[read:], dst[written:]
		if len(room) < longestChange {
			return written, read, transform.ErrShortDst
		}
		if r.quoted {
			n := copy(room, rest[:r.stringPart(rest[:min(len(rest), len(room))])])
			written, read = written+n, read+n
			continue
		}
		if len(rest) < lookahead && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		size, replacement := r.step(rest)
		if read += max(size, 1); size > 0 {
			written += copy(room, replacement)
		} else {
			room[0] = rest[0]
			written++
		}
	}
	return written, read, nil
}

// stringPart returns how much of text belongs to the open string. A line end closes it too, since the line is broken.
func (r *relaxer) stringPart(text []byte) int {
	if r.escaped && text[0] != '\n' {
		r.escaped = false
		return 1
	}
	part := text
	if quote := bytes.IndexByte(part, '"'); quote >= 0 {
		part = part[:quote]
	}
	if end := bytes.IndexByte(part, '\n'); end >= 0 {
		r.quoted, r.escaped, r.inLine = false, false, false
		return end + 1
	}
	backslashes := len(part) - len(bytes.TrimRight(part, `\`))
	if r.escaped = backslashes%2 == 1; r.escaped || len(part) == len(text) {
		return len(part)
	}
	r.quoted = false
	return len(part) + 1
}

// step returns how many bytes to replace and by what, or 0 to keep the first.
func (r *relaxer) step(text []byte) (size int, replacement string) {
	starts := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	c, inLine, last := text[0], r.inLine, r.last
	r.last = c
	r.inLine = c != '\n' && (inLine || !isSpace(c))
	switch {
	case c == '\n':
		r.inComment = false
	case r.inComment, c == '/' && starts("//") && last != ':', !inLine && (c == '#' || c == '`' && starts("```")):
		r.inComment = true
		return 1, ""
	case c == '"':
		r.quoted = true
	case c == ',':
		if next := bytes.TrimLeft(text[1:min(len(text), lookahead)], " \t\n"); len(next) > 0 && (next[0] == '}' || next[0] == ']') {
			return 1, ""
		}
	case c == 'N' || c == 'I' || c == '-':
		for _, word := range pythonWords {
			if starts(word[0]) && inLine {
				return len(word[0]), word[1]
			}
		}
	case c == noBreakSpace[0] && starts(noBreakSpace):
		return len(noBreakSpace), " "
	}
	return 0, ""
}
