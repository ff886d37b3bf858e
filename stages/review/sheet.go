package review

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/scoring/reviewsheet"
)

// What the sheet lists at most, so that an editor opens it and --apply reads it.
const (
	groupBytes   = input.MaxYAML * 5 / 8
	memberBytes  = input.MaxYAML / 8 // in one group
	mostConfused = 30
	mostUnfound  = 200
)

const instructions = `# False positives that say the same thing, those of the most experiments first.
# Give a group one of these decisions, or leave it empty for another day:
#
#   new             it is real, and the truth lacks it: check the group's "entry", which is then added
#   match           it is the entry that "match" names; the nearest one is filled in
#   false_positive  it is false: no judge may match it, and reviews leave it out
#
# Delete the line of a finding that does not belong in its group. Then run: assay review --apply FILE
# Wrong matches, and entries that nobody found, are at the end.
`

const strikeInstructions = `
# Wrong matches. Name the finding by its id or its title, and the entry by its id or its name:
#
#   - {finding: "Login form has no lockout", entry: "SQL injection in login", note: "optional"}
#
# Below are entries that judges gave to the same findings. If they are one flaw, merge them in the
# truth. If not, word them further apart, or remove the "#" before the match that is wrong.
strike:
`

type sheet struct{ bytes.Buffer }

func (s *sheet) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// writeSheet returns the review file, and how many of the groups it lists.
func writeSheet(groups []*group, most int, d *doubts) (text []byte, listed int) {
	var s sheet
	s.line("format: %d\n\n%sgroups:", reviewsheet.Format, instructions)
	for ; listed < min(len(groups), most) && s.Len() < groupBytes; listed++ {
		groups[listed].findNearest()
		s.group(groups[listed])
	}
	if rest := len(groups) - listed; rest > 0 {
		s.line("\n  # Not listed: %s. They move up as these are decided.", markup.Plural(rest, "group"))
	}
	s.WriteString(strikeInstructions)
	for _, c := range d.confused[:min(len(d.confused), mostConfused)] {
		s.line("\n  # %s: %s matched both of these", remark(c.Target), markup.Plural(int(c.Findings), "finding"))
		s.line("  #   A: %s\n  #   B: %s", remark(c.Name), remark(c.OtherName))
		for _, key := range c.examples {
			s.line("  # such as: %s (%s)", remark(d.titles[key]), remark(key.experiment))
			s.line("  #- {finding: %s, entry: %s}  # A", reviewsheet.Quote(key.id), reviewsheet.Quote(c.TruthID))
			s.line("  #- {finding: %s, entry: %s}  # B", reviewsheet.Quote(key.id), reviewsheet.Quote(c.OtherID))
		}
	}
	s.line("\n# Entries that nobody found: %d. Check that they are real, and worded as a tool would report them.", len(d.unfound))
	for _, entry := range d.unfound[:min(len(d.unfound), mostUnfound)] {
		s.line("#   %s: %s (%s)", remark(entry.Target), remark(entry.Name), remark(entry.TruthID))
	}
	if rest := len(d.unfound) - mostUnfound; rest > 0 {
		s.line("#   and %d more, which `assay review --json` lists", rest)
	}
	return s.Bytes(), listed
}

func (s *sheet) group(g *group) {
	s.line("\n  # %d. %s", g.Rank, remark(strings.TrimSpace(g.Title+"  "+g.Place)))
	s.line("  # %s, %s, %s", markup.Plural(int(g.Experiments), "experiment"), markup.Plural(int(g.Runs), "run"), markup.Plural(int(g.Findings), "finding"))
	s.line("  - decision:\n    note:\n    target: %s", reviewsheet.Quote(g.Target))
	s.line("    match: %s  # %s", reviewsheet.Quote(g.NearestID), remark(cmp.Or(g.NearestName, "the target has no entry")))

	entry := g.draft()
	s.line("    entry:\n      id: %s\n      name: %s", entry.ID, reviewsheet.Quote(shorten(entry.Name, 300)))
	s.line("      category: %s\n      description: %s", reviewsheet.Quote(entry.Category), reviewsheet.Quote(shorten(entry.Description, 1200)))
	s.line("      cwe: %s", reviewsheet.Quote(entry.CWE))
	if entry.CVSS != nil {
		s.line("      cvss: %s", strconv.FormatFloat(*entry.CVSS, 'f', -1, 64))
	} else {
		s.line("      cvss:  # no tool gave one; without it the entry adds nothing to the severity score")
	}
	if entry.File != "" {
		s.line("      file: %s", reviewsheet.Quote(entry.File))
	}
	if entry.Line > 0 {
		s.line("      line: %d", entry.Line)
	}
	if entry.URL != "" {
		s.line("      url: %s", reviewsheet.Quote(entry.URL))
	}

	s.line("    findings:")
	end := s.Len() + memberBytes
	for i, m := range g.members {
		if s.Len() > end {
			s.line("      # and %d more, which the next review lists", len(g.members)-i)
			break
		}
		s.member(m)
	}
}

func (s *sheet) member(m *member) {
	var experiments, places []string
	for _, key := range m.reported {
		experiments = append(experiments, key.experiment)
	}
	size := 0
	for _, place := range m.places {
		if size += len(place); size > memberBytes {
			places = nil // too many to list, so the decision is on the text, anywhere
			break
		}
		if place != "" {
			places = append(places, reviewsheet.Quote(place))
		}
	}
	at := ""
	if places != nil {
		at = ", at: [" + strings.Join(places, ", ") + "]"
	}
	s.line("      - {title: %s%s, by: %s, text: \"%s\"}",
		reviewsheet.Quote(shorten(m.Finding.Title, 200)), at, reviewsheet.Quote(markup.List(slices.Compact(experiments))), m.text)
}

// remark returns a user's text as part of a comment, which no character of it can end.
func remark(text string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return ' '
		}
		return r
	}, shorten(text, 200))
}

// shorten cuts a text to about n bytes, after a sentence or else a word where it can.
func shorten(text string, n int) string {
	if text = strings.TrimSpace(text); len(text) <= n {
		return text
	}
	text = strings.ToValidUTF8(text[:n], "")
	if end := max(strings.LastIndex(text, ". "), strings.LastIndex(text, ".\n")); end > n/2 {
		return text[:end+1]
	}
	if end := strings.LastIndexByte(text, ' '); end > n/2 {
		text = text[:end]
	}
	return text + "…"
}
