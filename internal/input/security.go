package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"assay/internal/sys/lazy"
)

var (
	cweMention  = lazy.Regexp(`(?i)(?:\b|_)CWE(?:[-_ ]?ID)?[-_:#/\s\x{a0}\x{2010}-\x{2014}]{0,3}(\d{1,6})(?:\b|_)|cwe\.mitre\.org/data/definitions/(\d{1,6})\b`)
	cweNumber   = lazy.Regexp(`^(\d{1,6})(?:\.0+)?(?:$|\s*[-:(]|\s+\pL)`)
	bareNumbers = lazy.Regexp(`^c?[\[({]?(?:['"\s,;/|]*\b\d{1,6}\b(?:\.0*)?)+['"\s,]*[\])}]?$`) // as programs print a list
	wholeNumber = lazy.Regexp(`(\d+)(?:\.0*)?`)
	cvssScore   = lazy.Regexp(`^(?i:(?:[a-z]+\s*\(|cvss:?\s)\s*)?(\d+(?:[.,]\d+)?)\s*(?:/\s*10(?:\.0)?|\)|\(.*\)|-?\s*[A-Za-z]+)?$`)
)

// FindCWEs returns the CWEs that a text mentions, each once and in the form "CWE-89".
func FindCWEs(text string) []string {
	var cwes []string
	for _, match := range cweMention().FindAllStringSubmatch(text, MaxFields) {
		cwes = addCWE(cwes, match[1]+match[2])
	}
	return cwes
}

// CWEs reads a field that holds CWEs: 89, "89", "CWE-089", "cwe-89: SQL injection", "79, 80", or a list of such.
// 0, -1 and text that names no number give none.
func (v Value) CWEs() []string {
	var cwes []string
	for _, element := range v.List() {
		if element.Kind() == '{' && !element.Get("id").Blank() {
			element = element.Get("id")
		}
		text := width.Fold.String(element.Word())
		if number := strings.TrimPrefix(text, "CWE-"); isPlain(number) {
			cwes = addCWE(cwes, number)
			continue
		}
		if bareNumbers().MatchString(text) {
			for _, match := range wholeNumber().FindAllStringSubmatch(text, mostCWEs) {
				cwes = addCWE(cwes, match[1])
			}
			continue
		}
		mentioned := FindCWEs(text)
		for _, cwe := range mentioned {
			cwes = addCWE(cwes, strings.TrimPrefix(cwe, "CWE-"))
		}
		if len(mentioned) > 0 {
			continue
		}
		for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(",;|\n[]", c) }) {
			if match := cweNumber().FindStringSubmatch(strings.TrimSpace(part)); match != nil {
				cwes = addCWE(cwes, match[1])
			}
		}
	}
	return cwes
}

// mostCWEs is more than the catalogue has.
const mostCWEs = 2000

func addCWE(cwes []string, number string) []string {
	cwe := "CWE-" + strconv.Itoa(digits(number))
	if cwe == "CWE-0" || len(cwes) >= mostCWEs || slices.Contains(cwes, cwe) {
		return cwes
	}
	return append(cwes, cwe)
}

// Band is a range of CVSS scores.
type Band int

// The bands, from the least severe.
const (
	None Band = iota
	Low
	Medium
	High
	Critical
)

func (b Band) String() string { return [...]string{"info", "low", "medium", "high", "critical"}[b] }

// BandOf returns the band of a CVSS score.
func BandOf(score float64) Band {
	switch {
	case score <= 0:
		return None
	case score <= 3.9:
		return Low
	case score <= 6.9:
		return Medium
	case score <= 8.9:
		return High
	}
	return Critical
}

// ParseBand reads a severity word.
func ParseBand(word string) (band Band, ok bool) {
	switch keyword(word) {
	case "none", "info", "information", "informational", "informative":
		return None, true
	case "low":
		return Low, true
	case "medium", "med", "moderate":
		return Medium, true
	case "high", "important":
		return High, true
	case "critical", "crit":
		return Critical, true
	}
	return None, false
}

// Rating is a CVSS score and its band, or the band alone where only a word was given.
type Rating struct {
	Score *float64
	Band  Band
}

// Rating reads a CVSS: 7.5, "7,5", "7.5 (High)", "7.5/10" or "High". It returns nil for an unknown one.
func (v Value) Rating() (*Rating, error) {
	text := v.Word()
	if band, ok := ParseBand(text); ok {
		return &Rating{Band: band}, nil
	}
	score, err := v.Number()
	if err != nil {
		if match := cvssScore().FindStringSubmatch(text); match != nil {
			score, err = String(match[1]).Number()
		}
	}
	switch {
	case err != nil || score != nil && (*score < 0 || *score > 10):
		return nil, fmt.Errorf("%s is neither a score from 0 to 10 nor one of none, low, medium, high and critical", Quote(text))
	case score == nil:
		return nil, nil
	}
	return &Rating{Score: score, Band: BandOf(*score)}, nil
}
