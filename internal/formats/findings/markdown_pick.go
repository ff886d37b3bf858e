package findings

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/internal/input"
)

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
		document, err := p.readMarkdown(name)
		if err != nil {
			return err
		}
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
	filePerFinding := len(single)+len(possible) > 1 && len(single) == len(divided)
	if filePerFinding || len(possible) == 1 && holdsFindings(path.Dir(possible[0])) {
		single = append(single, possible...)
		possible = nil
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
	fullestFirst := func(a, b string) int { return cmp.Or(len(divided[b])-len(divided[a]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(divided), fullestFirst) {
		if divided[name] != nil && !slices.ContainsFunc(divided[name], func(identity string) bool { return !seen[identity] }) {
			p.note(name, 0, "not read: its findings are all in other files")
			continue
		}
		p.scans = append(p.scans, []string{name})
		p.picked[name] = markdown{known: new(maps.Clone(seen))}
		for _, identity := range divided[name] {
			seen[identity] = true
		}
	}
	for _, name := range slices.Concat(possible, rest) {
		p.note(name, 0, "not read%s", advice(&sample{name: name, first: '#'}))
	}
	return nil
}

func (p *picking) readMarkdown(name string) (*document, error) {
	file, err := p.Open(name)
	if err != nil {
		return nil, input.Place(name, 0, err)
	}
	defer file.Close()
	text, err := input.ReadAll(name, file, input.MaxRecord)
	if err != nil {
		return nil, err
	}
	return parseMarkdown(name, text), nil
}
