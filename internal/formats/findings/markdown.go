package findings

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// markdown is a written report that is plainly divided: its finding headings carry ids, or the file is one finding.
type markdown struct {
	oneFinding bool             // its folder has a file per finding
	known      *map[string]bool // findings that other files of its folder give
}

func (markdown) name() string { return "Markdown that is divided into findings" }

func isMarkdown(name string) bool { return input.HasExtension(name, ".md", ".markdown") }

func (markdown) recognizes(s *sample) bool {
	startsWithHeading := s.first == '#' && input.HasExtension(s.name, "", ".txt")
	if !isMarkdown(s.name) && !startsWithHeading {
		return false
	}
	document := parseMarkdown(s.name, s.head)
	return len(document.findingHeadings()) > 0 || document.isOneFinding()
}

func (m markdown) read(r *report) error {
	text, err := input.ReadAll(r.name, r.text, input.MaxRecord)
	if err == nil {
		parseMarkdown(r.name, text).addTo(r, m)
	}
	return err
}

func (d *document) addTo(r *report, m markdown) {
	findings, doubts := []writtenFinding{d.asOneFinding()}, []doubt(nil)
	if headings := d.findingHeadings(); len(headings) > 0 && !m.oneFinding && !d.isNamedAfterFinding(headings) {
		findings, doubts = d.divide(headings)
	}
	for _, doubt := range doubts {
		r.doubt(doubt.line, doubt.cause)
	}
	r.addRecords(func(yield func(*input.Record, error) bool) {
		for _, finding := range findings {
			if (m.known == nil || !(*m.known)[finding.identity()]) && !yield(finding.record(r.name, finding.line), nil) {
				return
			}
		}
	}, fromRecord)
}

var (
	overviewName = lazy.Regexp(`(?i)(^|[-_ ])(readme|index|summary|overview|template|report|notes?|changelog|license|todo|plan|recon|scope|methodology)$`)
	idFileName   = lazy.Regexp(`(?i)^(vuln|vulnerability|finding|issue|bug|[chmli])[-_ ]?\d+($|[-_ .])`)
)

func isOverview(name string) bool {
	return overviewName().MatchString(stem(name)) && !idFileName().MatchString(stem(name))
}

// isOneFinding reports whether a file by itself shows that it is one finding: by its name, or by the labels under its title.
func (d *document) isOneFinding() bool {
	severities := d.count(severityLabel, 0, len(d.lines))
	if isOverview(d.name) || severities > 1 || !d.isTitled() {
		return false
	}
	leads := func(kind labelKind) bool { return d.count(kind, 0, d.lineOf(min(1, len(d.headings)))) > 0 }
	return idFileName().MatchString(stem(d.name)) || holdsFindings(path.Dir(d.name)) ||
		leads(severityLabel) && slices.ContainsFunc([]labelKind{cweLabel, idLabel, placeLabel, urlLabel, fileLabel}, leads)
}

func (d *document) isTitled() bool { return d.hasOneTitle() || d.count(titleLabel, 0, d.lineOf(0)) > 0 }

// couldBeOneFinding is enough for a file among others of its kind.
func (d *document) couldBeOneFinding() bool {
	finding := d.asOneFinding()
	return !isOverview(d.name) && d.count(severityLabel, 0, len(d.lines)) <= 1 && (holdsFindings(path.Dir(d.name)) && len(d.lines) > 0 ||
		d.isTitled() && (finding.severity != "" || finding.cwes != nil || finding.steps != "" || finding.remediation != "" || finding.places != nil))
}

// isNamedAfterFinding tells a file per finding, whose text may quote other ids, from a report.
func (d *document) isNamedAfterFinding(headings []int) bool {
	onlyCVEs := !slices.ContainsFunc(headings, func(i int) bool { return d.headings[i].family() != "CVE" })
	return len(headings) == 1 && headings[0] == 0 && d.hasOneTitle() || (onlyCVEs || idFileName().MatchString(stem(d.name))) && d.isOneFinding()
}

// takeMarkdown picks the written reports of a folder that has no other, each finding once.
func (p *picking) takeMarkdown() error {
	if len(p.scans) > 0 {
		for _, name := range p.written {
			if len(p.statusFiles) == 0 || !isNamed(name, "report.md") { // Codex Security's rendering of its findings
				p.note(name, 0, "not read: Markdown counts only in a folder with no other report")
			}
		}
		return nil
	}
	var single, possible, rest []string
	divided := map[string][]string{} // what identifies each finding of a report
	for _, name := range p.written {
		file, err := p.Open(name)
		if err != nil {
			return input.Place(name, 0, err)
		}
		text, err := input.ReadAll(name, file, input.MaxRecord)
		if _ = file.Close(); err != nil {
			return err
		}
		document := parseMarkdown(name, text)
		switch headings := document.findingHeadings(); {
		case len(headings) > 0 && document.isNamedAfterFinding(headings) || len(headings) == 0 && document.isOneFinding():
			single = append(single, name)
			divided[name] = []string{document.asOneFinding().identity()}
		case len(headings) > 0:
			findings, _ := document.divide(headings)
			divided[name] = nil
			for _, finding := range findings {
				divided[name] = append(divided[name], finding.identity())
			}
		case document.couldBeOneFinding():
			possible = append(possible, name)
		default:
			rest = append(rest, name)
		}
	}
	if len(single)+len(possible) > 1 && len(single) == len(divided) || len(possible) == 1 && holdsFindings(path.Dir(possible[0])) {
		single, possible = append(single, possible...), nil
	}
	seen := map[string]bool{}
	for _, name := range single {
		for _, identity := range divided[name] {
			seen[identity] = true
		}
		delete(divided, name)
		p.picked[name] = markdown{oneFinding: true}
	}
	if single != nil {
		p.scans = append(p.scans, single)
	}
	// A final report often repeats the others, so the fullest comes first.
	for _, name := range slices.SortedFunc(maps.Keys(divided), func(a, b string) int { return cmp.Or(len(divided[b])-len(divided[a]), strings.Compare(a, b)) }) {
		if divided[name] != nil && !slices.ContainsFunc(divided[name], func(identity string) bool { return !seen[identity] }) {
			p.note(name, 0, "not read: its findings are all in other files")
			continue
		}
		p.scans, p.picked[name] = append(p.scans, []string{name}), markdown{known: new(maps.Clone(seen))}
		for _, identity := range divided[name] {
			seen[identity] = true
		}
	}
	for _, name := range slices.Concat(possible, rest) {
		p.note(name, 0, "not read%s", advice(&sample{name: name, first: '#'}))
	}
	return nil
}
