package chart

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"

	"assay/internal/render/markup"
)

// maxNameWidth is the room for a name: about fifty letters.
const maxNameWidth = 400

// visible spells out what the font cannot show, as \u9280.
func visible(s string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(markup.Terminal(s)) {
		if labelFace.shows(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	return b.String()
}

// shorten makes names visible and fits each into width. Names that differ still differ.
func (t *typeface) shorten(names []string, width int) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = t.elide(visible(name), width)
	}
	for _, group := range clashes(names, short) {
		alike := make([][]rune, len(group))
		for k, i := range group {
			alike[k] = []rune(visible(names[i]))
		}
		for k, name := range dropShared(alike) {
			short[group[k]] = t.elide(name, width)
		}
	}
	if len(clashes(names, short)) > 0 {
		for i := range short { // all are numbered, so that no number can equal another name's end
			number := fmt.Sprintf(" (%d)", i+1)
			short[i] = t.elide(short[i], width-t.width(number)) + number
		}
	}
	return short
}

// clashes returns the groups of indexes whose short forms are equal though their names are not.
func clashes(names, short []string) [][]int {
	groups := map[string][]int{}
	for i, s := range short {
		groups[s] = append(groups[s], i)
	}
	var clashing [][]int
	for i, s := range short {
		group := groups[s]
		if group[0] == i && slices.ContainsFunc(group, func(j int) bool { return names[j] != names[i] }) {
			clashing = append(clashing, group)
		}
	}
	return clashing
}

// dropShared cuts down the start and the end that all the names share.
func dropShared(names [][]rune) []string {
	first := names[0]
	head, tail := len(first), len(first)
	for _, name := range names {
		n := 0
		for n < min(head, len(name)) && name[n] == first[n] {
			n++
		}
		head = n
	}
	for _, name := range names {
		n := 0
		for n < min(tail, len(name)-head, len(first)-head) && name[len(name)-1-n] == first[len(first)-1-n] {
			n++
		}
		tail = n
	}
	cut := func(shared []rune, before, after int) string {
		if len(shared) <= before+after+1 {
			return string(shared)
		}
		return string(shared[:before]) + "…" + string(shared[len(shared)-after:])
	}
	out := make([]string, len(names))
	for i, name := range names {
		// Most is kept of the start, which tells these names from the rest.
		out[i] = cut(name[:head], 22, 8) + string(name[head:len(name)-tail]) + cut(name[len(name)-tail:], 3, 6)
	}
	return out
}

// elide cuts the middle out of s until it fits.
func (t *typeface) elide(s string, width int) string {
	if t.width(s) <= width {
		return s
	}
	runes := []rune(s)
	keep := func(n int) string { return string(runes[:(n+1)/2]) + "…" + string(runes[len(runes)-n/2:]) }
	tooMany := sort.Search(min(len(runes), width), func(n int) bool { return t.width(keep(n)) > width })
	return keep(max(tooMany-1, 0))
}

// wrap makes s visible and breaks it into lines no wider than width.
func (t *typeface) wrap(s string, width int) []string {
	const maxLines = 6
	var lines []string
	for word := range strings.FieldsSeq(visible(s)) {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == maxLines || t.width(lines[last]+" "+word) <= width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = t.elide(line, width)
	}
	return lines
}
