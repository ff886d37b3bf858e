package findings

import (
	"slices"
	"strings"
	"unicode"

	"assay/internal/sys/lazy"
)

// label is a name and its value, as in "**CWE:** 89". Without a value, it stands for the lines below it.
type label struct {
	kind  labelKind
	value string
}

type labelKind int

const (
	noLabel labelKind = iota
	idLabel
	titleLabel
	severityLabel
	scoreLabel
	cweLabel
	timeLabel
	targetLabel
	urlLabel
	fileLabel
	placeLabel // a URL or a file
	lineLabel
	descriptionLabel
	stepsLabel
	remediationLabel
)

// isAttribute reports whether a label is about the finding as a whole, as its id and its severity are.
func (k labelKind) isAttribute() bool { return k < targetLabel }

// isSection reports whether a label starts a part of the finding's text.
func (k labelKind) isSection() bool { return k >= descriptionLabel }

// labelNames has a group for each kind, in their order.
var labelNames = lazy.Regexp(`^(?:((?:finding |vulnerability |issue )?id)` +
	`|(title)` +
	`|(severity(?: level| rating)?|risk(?: level| rating)?)` +
	`|(cvss(?: ?v?\d(?:\.\d)?)?(?: base)?(?: score)?)` +
	`|(cwes?(?:[ -]?ids?)?|weakness(?: type)?|classification|cwe ?/.*|.*/ ?cwe)` +
	`|(found|timestamp|discovered)` +
	`|(target|host|base url)` +
	`|((?:affected |vulnerable |target |api )?(?:endpoints?|urls?|uris?|routes?))` +
	`|((?:affected |vulnerable |source )?(?:files?(?: ?path| ?name)?|code locations?|lines of code)|affected (?:lines|code)|vulnerable code|source code|sink|context)` +
	`|((?:affected |vulnerable )?(?:locations?|paths?|components?|assets?|resources?|pages?)(?: \d+)?|where)` +
	`|(lines?(?: numbers?)?)` +
	`|(description|summary|overview|details?|impact|root cause|technical (?:analysis|details)|vulnerability details?|code analysis|proof of impact)` +
	`|(proof[ -]of[ -]concept(?: \(poc\))?|poc|steps(?: to reproduce)?|(?:reproduction|exploitation)(?: steps)?|exploit scenario|attack path)` +
	`|((?:recommended |suggested )?(?:remediation|mitigation|fix|recommendation)s?(?: steps)?))$`)

var plainLabelName = strings.NewReplacer("(s)", "s", "_", " ")

func kindOfLabel(name string) labelKind {
	name = strings.ToLower(strings.Trim(plainLabelName.Replace(name), " *:"))
	const longest = 40
	if len(name) > longest {
		return noLabel
	}
	match := labelNames().FindStringSubmatch(name)
	if match == nil {
		return noLabel
	}
	return labelKind(1 + slices.Index(match[1:], name))
}

var (
	boldLabel  = lazy.Regexp(`(?:\*\*|__)([^*:]{1,40})(?::\s*(?:\*\*|__)|(?:\*\*|__)\s*(?::|$))`)
	plainLabel = lazy.Regexp(`^[\s>*+-]*([\pL][\w /().-]{0,39}):(?:\s+(.*)|$)|^\s*\|([^|]{1,40})\|([^|]*)\|\s*$`)
)

func labelsIn(text string) (labels []label) {
	if !strings.ContainsAny(text, ":|*") {
		return nil
	}
	add := func(name, value string) {
		if kind := kindOfLabel(name); kind != noLabel {
			labels = append(labels, label{kind, strings.Trim(value, " \t|")})
		}
	}
	const mostOnLine = 10
	bold := boldLabel().FindAllStringSubmatchIndex(text, mostOnLine)
	if bold != nil && !strings.ContainsFunc(text[:bold[0][0]], unicode.IsLetter) {
		for i, at := range bold {
			end := len(text)
			if i+1 < len(bold) {
				end = bold[i+1][0]
			}
			add(text[at[2]:at[3]], text[at[1]:end])
		}
	} else if match := plainLabel().FindStringSubmatch(text); match != nil {
		name, value, firstCell, secondCell := match[1], match[2], match[3], match[4]
		if firstCell == "" {
			add(name, value)
		} else if !isColumnTitle(secondCell) {
			add(firstCell, secondCell)
		}
	}
	return labels
}

// isColumnTitle tells a table's header, as in "| Severity | Count |", from a row with a label and its value.
func isColumnTitle(cell string) bool {
	return kindOfLabel(cell) != noLabel || strings.EqualFold(strings.TrimSpace(cell), "count")
}
