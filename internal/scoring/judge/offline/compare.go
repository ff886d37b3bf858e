package offline

import (
	"cmp"
	"math"
	"slices"
)

// textCredit is how much a word of the entry's name counts, by the part of the finding that has it.
var textCredit = [...]float64{title: 1, description: 1, filePath: 1, steps: 0.5}

// compare returns a comparison for each candidate of the last probe. The next call reuses the slice.
func (x *index) compare(finding *probe) []comparison {
	x.compared = x.compared[:0]
	for _, e := range x.candidates(finding) {
		x.compared = append(x.compared, comparison{entry: e})
		x.comparePair(&x.compared[len(x.compared)-1], finding, &x.entries[e])
	}
	return x.compared
}

func (x *index) comparePair(c *comparison, finding *probe, entry *indexed) {
	s := &c.signals
	if c.ruledOut = x.compareClasses(s, finding, entry); c.ruledOut && !x.thorough {
		return
	}
	var specific, inTitle, inText float64
	theClass, beyondClass := classInCommon(finding, entry), false
	for i, t := range entry.terms {
		named, known := x.inFinding[t], &entry.uses[i]
		if !shares(named, known) {
			continue
		}
		beyondClass = beyondClass || x.isSpecific(known.mention, theClass)
		s[wording] += named.inWording * known.inWording
		specific += named.inSpecific * known.inSpecific
		inText += textCredit[named.part] * known.ofName
		if named.part == title {
			inTitle += known.ofName
		}
	}
	together := x.comparePlaces(s, finding, entry)
	s[wording] = min(1, s[wording])
	switch {
	case s[noClass] > 0:
		s[nameForClass] = inText
	case s[placed] > 0:
		s[wording], s[specificWording] = 0, min(1, specific)
	default:
		s[nameInTitle], s[nameInText] = inTitle, inText
	}

	// A class alone is a guess, unless the entry has no more to it.
	repeatsName := inTitle > 0.999 && !entry.located()
	if !beyondClass && !together && !entry.classOnly && (!entry.onlyOne || !finding.detailed && !repeatsName) {
		c.ruledOut = true
	}
}

// compareClasses sets the signals of class, and returns whether the two are unrelated.
func (x *index) compareClasses(s *signals, finding *probe, entry *indexed) bool {
	switch {
	case slices.ContainsFunc(finding.cwes, func(cwe string) bool { return slices.Contains(entry.cwes, cwe) }):
		s[sameClass], s[sameFamily] = 1, 1
	case finding.head != 0 && entry.head != 0:
		s[sameClass] = x.classProduct(&finding.document, &entry.document) / (finding.classNorm * entry.classNorm)
		if finding.family&entry.head != 0 {
			s[sameFamily] = 1
		}
		// Two flaws in one place share many words.
		return finding.head&^x.broad != 0 && entry.head&^x.broad != 0 && finding.related&(entry.head|entry.body) == 0
	case finding.cwes == nil || entry.cwes == nil:
		s[noClass] = 1
	}
	return false
}

func shares(named, known *use) bool {
	return named != nil && (named.part != filePath || known.part != filePath)
}

// classInCommon is what a pair must go beyond. "Login" names a class in "login bypass by SQL injection",
// and yet tells that this is the "SQL injection in login".
func classInCommon(finding *probe, entry *indexed) classes {
	return cmp.Or(finding.head&entry.head, finding.head|entry.head)
}

// What is known of a place when the lines are not, as a value of the signal near.
const inSameFile = 0.75

// comparePlaces sets the signals of place, and returns whether the two share a file or an endpoint.
func (x *index) comparePlaces(s *signals, finding *probe, entry *indexed) bool {
	_, atEndpoint := sharedEndpoint(&finding.document, &entry.document)
	// A setting of the server shows at any endpoint.
	bothRouted := atEndpoint > 0 || finding.endpoints != nil && entry.endpoints != nil && entry.head&x.siteWide == 0
	lines, inFile := linesApart(finding, entry)
	switch {
	case finding.sites != nil && entry.files != nil:
		switch {
		case !inFile:
		case lines < 0:
			s[near] = inSameFile
		default:
			s[near], s[far] = 1/(1+float64(lines)/5), math.Log1p(float64(lines))/5
		}
		if entry.hasURL {
			s[near] = min(1, s[near]+atEndpoint/2) // a route and its handler are often in two files
		}
	case bothRouted && (finding.hasURL || entry.hasURL):
		s[near] = atEndpoint
	default:
		if bothRouted && atEndpoint == 0 {
			s[otherEndpoint] = 1
		}
		return atEndpoint > 0
	}
	if s[placed] = 1; s[near] == 0 {
		s[elsewhere] = 1
	}
	return s[near] > 0 || atEndpoint > 0
}

// linesApart returns how near the finding comes to the entry in its file, or -1 if either lacks a line.
func linesApart(finding *probe, entry *indexed) (lines int64, inFile bool) {
	lines = -1
	for _, known := range entry.files {
		for i := range finding.sites {
			named := &finding.sites[i]
			if !named.isIn(known.name) {
				continue
			}
			inFile = true
			if apart := max(0, known.line-named.line, named.line-max(known.line, entry.endLine)); known.line > 0 && named.line > 0 && (lines < 0 || apart < lines) {
				lines = apart
			}
		}
	}
	return lines, inFile
}

// classProduct is the dot product of two documents' classes. A class counts half in a body,
// and a broad one counts less than a precise one.
func (x *index) classProduct(a, b *document) float64 {
	if (a.head|a.body)&(b.head|b.body) == 0 {
		return 0
	}
	const inBody, ifBroad = 0.5, 0.3
	size := func(c classes) float64 { return (c &^ x.broad).count() + ifBroad*(c&x.broad).count() }
	return size(a.head&b.head) + inBody*size(a.head&b.body|a.body&b.head) + inBody*inBody*size(a.body&b.body)
}

func (x *index) classNorm(d *document) float64 { return math.Sqrt(x.classProduct(d, d)) }
