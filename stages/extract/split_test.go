package extract

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSplitDropsNothing(t *testing.T) {
	pieces := []string{"# a\n", "## b\n", "### c\n", "\n", "```\n", "~~~~\n", "word ", "é漢", "line\n", "===\n", "---\n", "#"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 200).Draw(t, "text"), "")
		limit := rapid.IntRange(4, 100).Draw(t, "limit")
		joined := ""
		for _, p := range split(part{text: text, line: 1}, limit) {
			if p.text == "" || len(p.text) > limit || !utf8.ValidString(p.text) || p.line != 1+strings.Count(joined, "\n") {
				t.Fatalf("part %+v", p)
			}
			joined += p.text
		}
		if joined != text {
			t.Fatalf("joined to %q", joined)
		}
	})
}

func TestSplitKeepsAFindingWhole(t *testing.T) {
	first := "# Report\n\n## One\n\n### Steps\n\nsome\n\n"
	second := "## Two\n\n```\n# a comment\n```\n\n### Steps\n\nmore\n\n"
	third := "Three\n-----\n\nthe last of them\n"
	parts := split(part{text: first + second + third, line: 1}, 60)
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.text)
	}
	if !slices.Equal(texts, []string{first, second, third}) || !slices.Equal(parts[2].within, []string{"# Report"}) {
		t.Errorf("%+v", parts)
	}
}
