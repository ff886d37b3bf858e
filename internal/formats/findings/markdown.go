package findings

import (
	"path"
	"slices"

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
	findings := []writtenFinding{d.asOneFinding()}
	var doubts []doubt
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
	if isOverview(d.name) || d.count(severityLabel, 0, len(d.lines)) > 1 {
		return false
	}
	if holdsFindings(path.Dir(d.name)) && len(d.lines) > 0 {
		return true
	}
	f := d.asOneFinding()
	return d.isTitled() && (f.severity != "" || f.cwes != nil || f.steps != "" || f.remediation != "" || f.places != nil)
}

// isNamedAfterFinding tells a file per finding, whose text may quote other ids, from a report.
func (d *document) isNamedAfterFinding(headings []int) bool {
	if len(headings) == 1 && headings[0] == 0 && d.hasOneTitle() {
		return true
	}
	onlyCVEs := !slices.ContainsFunc(headings, func(i int) bool { return d.headings[i].family() != "CVE" })
	return (onlyCVEs || idFileName().MatchString(stem(d.name))) && d.isOneFinding()
}
