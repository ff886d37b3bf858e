package findings

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// document is Markdown as lines, with its headings.
type document struct {
	name     string
	lines    []line
	headings []heading
}

type line struct {
	text    string
	isCode  bool
	heading int // its level, if the line is part of one
	labels  []label
}

type heading struct {
	line, level int // line counts from 0
	text        string
	id, title   string // if it has an id
}

var (
	frontMatter = lazy.Regexp(`\A---\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?---\n`)
	inlineMarks = lazy.Regexp("\\*\\*|`|</?a\\b[^>]*>|\\{#[\\w-]+\\}")
	link        = lazy.Regexp(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^()\s]*)\)`)
)

func parseMarkdown(name string, source []byte) *document {
	d := &document{name: name}
	var starts []int
	offset := 0
	for text := range strings.Lines(string(source)) {
		d.lines = append(d.lines, line{text: strings.TrimSuffix(text, "\n")})
		starts = append(starts, offset)
		offset += len(text)
	}
	// Front matter's closing rule would make a heading of its lines, which are labels.
	skipped := len(frontMatter().Find(source))
	lineOf := func(segment gmtext.Segment) int { return sort.SearchInts(starts, skipped+segment.Start+1) - 1 }
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(gmtext.NewReader(source[skipped:]))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() == ast.TypeInline {
			return ast.WalkSkipChildren, nil
		}
		title, isHeading := node.(*ast.Heading)
		for i := range node.Lines().Len() {
			segment := node.Lines().At(i)
			at := &d.lines[lineOf(segment)]
			at.isCode = node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock
			if !isHeading || node.Parent() != root || node.Lines().Len() != 1 {
				continue
			}
			// A rule right under a paragraph of labels is meant as a rule.
			if strings.HasPrefix(strings.TrimSpace(at.text), "#") || labelsIn(at.text) == nil {
				at.heading = title.Level
				d.headings = append(d.headings, newHeading(lineOf(segment), title.Level, string(segment.Value(source[skipped:]))))
			}
		}
		return ast.WalkContinue, nil
	})
	for i := range d.lines {
		if at := &d.lines[i]; !at.isCode && at.heading == 0 {
			at.labels = labelsIn(at.text)
		}
	}
	for _, h := range d.headings {
		d.lines[h.line].labels = labelsIn(h.text)
		if kind := kindOfLabel(h.text); kind != noLabel {
			d.lines[h.line].labels = []label{{kind: kind}}
		}
	}
	return d
}

var (
	// Before the id there may be a symbol, a section's number or a severity in brackets.
	idHeading = lazy.Regexp(`^[^\pL\pN\[]*(?:\d+(?:\.\d+)*\.?\s+)?(?:\[(?i:critical|high|medium|low|info)\]\s*)?(?:` +
		`\[((?:[A-Za-z]+[-_ ]?)*\d+(?:[-.]\d+)*)\]` + // [H-01]
		`|((?i:finding|vulnerability|vuln|issue|bug)\s*(?:#|No\.?|-|_)?\s*(?:[A-Z]+-?)*\d+(?:[-.]\d+)*)\b` + // Finding 3
		`|((?:[A-Z][A-Z0-9]*[-_])+\d+(?:-\d+)*)\b` + // INJ-VULN-01
		`|([CHMLFV]\d+)\s*[:.)]` + // H1:
		`)[\s:.)|\x{2013}\x{2014}-]*(.*)$`)
	// These name standards, kinds of weakness and parts of a report.
	otherID = lazy.Regexp(`(?i)^(CWE|CAPEC|OWASP|ASVS|WSTG|NIST|ISO|IEC|PCI|SOC|RFC|SHA|MD|AES|RSA|UTF|TLS|HTTP|ERC|EIP|BIP|SWC|GPT|LLM|TOP|STEP|PHASE|PART|DAY|WEEK|TEST|TC|TABLE|FIGURE|APPENDIX|REC|Q|V\d+\.)[-_ ]?(\d|TOP|DSS|SP)|^\d+[-.]\d`)
)

// plainHeading undoes escapes, and the hyphens and spaces that do not break, which models like to put in an id.
var plainHeading = strings.NewReplacer(`\[`, "[", `\]`, "]", `\_`, "_", `\-`, "-", "\u2010", "-", "\u2011", "-", "\u00a0", " ", "\u202f", " ")

func newHeading(line, level int, source string) heading {
	text := link().ReplaceAllString(inlineMarks().ReplaceAllString(source, ""), "$1")
	h := heading{line: line, level: level, text: strings.TrimSpace(plainHeading.Replace(text))}
	if match := idHeading().FindStringSubmatch(h.text); match != nil {
		if id := cmp.Or(match[1:5]...); !otherID().MatchString(id) {
			h.id, h.title = id, strings.TrimSpace(match[5])
		}
	}
	return h
}

// family is an id without its number.
func (h heading) family() string { return strings.TrimRight(h.id, "0123456789-. ") }

// end returns the index of the first heading that is not below heading i.
func (d *document) end(i int) int {
	for next := i + 1; next < len(d.headings); next++ {
		if d.headings[next].level <= d.headings[i].level {
			return next
		}
	}
	return len(d.headings)
}

func (d *document) lineOf(heading int) int {
	if heading == len(d.headings) {
		return len(d.lines)
	}
	return d.headings[heading].line
}

// hasOneTitle reports whether the first heading stands above all others, except those such as "Impact".
func (d *document) hasOneTitle() bool {
	return len(d.headings) > 0 && !slices.ContainsFunc(d.headings[1:], func(h heading) bool {
		return h.level <= d.headings[0].level && kindOfLabel(h.text) == noLabel
	})
}

// findingHeadings returns the indexes of the headings that start a finding.
func (d *document) findingHeadings() (found []int) {
	end := 0 // of the last finding
	for i, h := range d.headings {
		switch {
		case h.id == "":
		case i == 0 && d.isNumberedReport():
		case i < end && h.family() != d.headings[found[len(found)-1]].family(): // a part of the finding above
		default:
			found = append(found, i)
			end = d.end(i)
		}
	}
	return found
}

// isNumberedReport reports whether an id in the first heading is the report's own, with the findings below it.
func (d *document) isNumberedReport() bool {
	return d.hasOneTitle() && d.count(severityLabel, 0, d.lineOf(1)) == 0 &&
		slices.ContainsFunc(d.headings[1:], func(h heading) bool { return h.id != "" && h.family() != "CVE" })
}

type doubt struct {
	line  int
	cause string
}

var dismissed = lazy.Regexp(`(?i)^\PL*(false.positives?|not exploitable|non.exploitable|ruled out|dismissed|rejected)\b`)

// divide returns a finding for each of the headings, and doubts about what lies between them.
func (d *document) divide(headings []int) (findings []writtenFinding, doubts []doubt) {
	known := map[string]int{}
	var above []heading
	var family string // of the last finding
	for i := 0; i < len(d.headings); {
		h := d.headings[i]
		warn := func(cause string) { doubts = append(doubts, doubt{h.line + 1, input.Quote(h.text) + " " + cause}) }
		above = slices.DeleteFunc(above, func(other heading) bool { return other.level >= h.level })
		if len(headings) == 0 || headings[0] != i {
			const advice = ": give it one, or use assay convert-report"
			onLevelOfNext := len(headings) > 0 && h.level == d.headings[headings[0]].level
			hasSeverity := i > 0 && d.count(severityLabel, h.line+1, d.lineOf(i+1)) > 0
			isBetween := len(findings) > 0 && onLevelOfNext && headings[0] == d.end(i) && d.headings[headings[0]].family() == family
			switch {
			case hasSeverity && (len(findings) > 0 || onLevelOfNext):
				warn("has a severity but no id, so it is not read as a finding" + advice)
			case isBetween && kindOfLabel(h.text) == noLabel && bandIn(h.text) == "":
				warn("stands between findings but has no id, so it is not read as one" + advice)
			}
			above = append(above, h)
			i++
			continue
		}
		end := d.endOfFinding(i)
		headings = headings[1:]
		if len(headings) > 0 {
			end = min(end, headings[0])
		}
		finding := d.finding(h, h.line+1, d.lineOf(end))
		for _, section := range slices.Backward(above) {
			finding.severity = cmp.Or(finding.severity, bandIn(section.text))
		}
		key := finding.id + " " + finding.title
		family = h.family()
		if earlier, twice := known[key]; len(above) > 0 && dismissed().MatchString(above[len(above)-1].text) {
			warn("stands under " + input.Quote(above[len(above)-1].text) + ", so it is not read as a finding")
		} else if !twice {
			known[key] = len(findings)
			findings = append(findings, finding)
		} else if len(finding.description) > len(findings[earlier].description) { // once in the summary, and once in full
			findings[earlier] = finding
		}
		i = end
	}
	return findings, doubts
}

// endOfFinding is end, but for a report that puts "Impact" and the like on the finding's own level.
func (d *document) endOfFinding(i int) int {
	end := d.end(i)
	if end > i+1 {
		return end
	}
	for end < len(d.headings) && d.headings[end].level == d.headings[i].level && kindOfLabel(d.headings[end].text) != noLabel {
		end = d.end(end)
	}
	return end
}

func (d *document) asOneFinding() writtenFinding {
	if len(d.headings) == 0 || kindOfLabel(d.headings[0].text) != noLabel || d.count(titleLabel, 0, d.lineOf(0)) > 0 {
		finding := d.finding(heading{}, 0, len(d.lines))
		finding.title = cmp.Or(finding.title, stem(d.name))
		return finding
	}
	return d.finding(d.headings[0], 0, len(d.lines))
}

// count returns how many lines from one to another have a label of the kind.
func (d *document) count(kind labelKind, from, to int) (n int) {
	for _, line := range d.lines[from:max(from, to)] {
		if slices.ContainsFunc(line.labels, func(l label) bool { return l.kind == kind }) {
			n++
		}
	}
	return n
}
