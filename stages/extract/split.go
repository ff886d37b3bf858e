package extract

import (
	"strings"
	"unicode/utf8"
)

// part is a stretch of a report. A report's parts, joined, are the report.
type part struct {
	text   string
	line   int      // where it starts
	within []string // the headings of the sections that it starts inside, outermost first
}

// The ranks of the places where a report can be split. A heading's is its level, from 1 to 6.
const (
	rankParagraph = 7 + iota
	rankLine
)

type line struct {
	text string
	rank int // of splitting before this line
}

// split cuts p into parts of at most limit bytes. It cuts at the highest headings that will do,
// so that a finding keeps its own subsections, and between paragraphs or lines only where it must.
func split(p part, limit int) []part {
	var parts []part
	type heading struct {
		text string
		rank int
	}
	var open []heading
	number := p.line
	for _, group := range pack(ranked(p.text, limit), limit) {
		next := part{line: number, within: p.within}
		var text strings.Builder
		for i, l := range group {
			for l.rank < rankParagraph && len(open) > 0 && open[len(open)-1].rank >= l.rank {
				open = open[:len(open)-1]
			}
			if i == 0 {
				for _, h := range open {
					next.within = append(next.within[:len(next.within):len(next.within)], h.text)
				}
			}
			if l.rank < rankParagraph {
				open = append(open, heading{strings.TrimSpace(l.text), l.rank})
			}
			text.WriteString(l.text)
		}
		next.text = text.String()
		parts, number = append(parts, next), number+strings.Count(next.text, "\n")
	}
	return parts
}

// pack groups lines, in order, into groups of at most limit bytes.
func pack(lines []line, limit int) [][]line {
	if size(lines) <= limit || len(lines) == 1 {
		return [][]line{lines}
	}
	best := rankLine
	for _, l := range lines[1:] {
		best = min(best, l.rank)
	}
	var groups [][]line
	start, groupStart, groupSize := 0, 0, 0
	for end := 1; end <= len(lines); end++ {
		if end < len(lines) && lines[end].rank > best {
			continue
		}
		for _, group := range pack(lines[start:end], limit) {
			if n := size(group); groups != nil && groupSize+n <= limit {
				groups[len(groups)-1], groupSize = lines[groupStart:start+len(group)], groupSize+n
			} else {
				groups, groupStart, groupSize = append(groups, group), start, n
			}
			start += len(group)
		}
	}
	return groups
}

func size(lines []line) int {
	n := 0
	for _, l := range lines {
		n += len(l.text)
	}
	return n
}

// ranked returns the lines of Markdown or plain text. One longer than limit comes in pieces.
func ranked(text string, limit int) []line {
	var lines []line
	fence, afterBlank := "", true
	for text := range strings.Lines(text) {
		l, trimmed := line{text, rankLine}, strings.TrimSpace(text)
		hashes := len(text) - len(strings.TrimLeft(text, "#"))
		switch last := len(lines) - 1; {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"), strings.HasPrefix(trimmed, "~~~"):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		case hashes >= 1 && hashes <= 6 && strings.IndexAny(text[hashes:], " \t") == 0:
			l.rank = hashes
		case last >= 0 && lines[last].rank == rankParagraph && underlines(trimmed, "="):
			lines[last].rank = 1
		case last >= 0 && lines[last].rank == rankParagraph && underlines(trimmed, "-"):
			lines[last].rank = 2
		case afterBlank && trimmed != "":
			l.rank = rankParagraph
		}
		afterBlank = trimmed == ""
		for len(l.text) > limit {
			cut := limit
			for !utf8.RuneStart(l.text[cut]) {
				cut--
			}
			lines, l = append(lines, line{l.text[:cut], l.rank}), line{l.text[cut:], rankLine}
		}
		lines = append(lines, l)
	}
	return lines
}

func underlines(text, mark string) bool { return len(text) >= 3 && strings.Trim(text, mark) == "" }
