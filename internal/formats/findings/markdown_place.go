package findings

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// placeReader gathers the places that a finding's labels name.
type placeReader struct {
	places []Location
	target string
	line   int64
}

var (
	// A word that may be a place, and the line that follows it: a.py:41, a.py#L41, a.py (lines 41-44).
	placeWord  = lazy.Regexp(`([^\s,;()<>"'\x60*|](?:[^\s,;()<>"'\x60*|]|<[\w:]+>)*)\x60?(?:,?\s*\(?(?i:at |on )?(?i:lines?:? ?|L)(\d+))?`)
	fileWord   = lazy.Regexp(`^((?:[A-Za-z]:)?[^:#?=]*[^:#?=./\\]\.[A-Za-z]\w{0,9}|(?:[^:#?=]*/)?(?:Dockerfile|Makefile|Gemfile|\.env))(?:(?::L?|#L)(\d+)[-:\x{2013}L\d]*)?$`)
	codeLink   = lazy.Regexp(`^https://(?:github|gitlab)\.com/.+?/blob/[^/]+/([^#?]+)(?:\?[^#]*)?(?:#L(\d+))?`)
	hostName   = lazy.Regexp(`(?i)^[^/]*\.(com|org|net|io|dev|app|local|localhost|test|example|internal|invalid)$|^(e\.g|i\.e)$`)
	bareRoute  = lazy.Regexp(`^[a-z#][\w.:-]*/\S{2,}|^[\w-]+\.(php|aspx?|jsp|cgi|html)\b`)
	spacedPath = lazy.Regexp(`^\x60([\w/\\-]*[/\\][\w/\\-]*(?: [\w/\\-]+)+\.\w+(?::\d+)?)\x60$`)
	firstLine  = lazy.Regexp(`\d+`)
)

func (p *placeReader) add(l label) {
	if l.kind == lineLabel {
		p.line = cmp.Or(p.line, lineNumber(firstLine().FindString(l.value)))
		return
	}
	for _, place := range placesInText(l.value, l.kind) {
		if l.kind != targetLabel {
			p.places = append(p.places, place)
		} else if input.IsWebURL(place.URL) {
			p.target = cmp.Or(p.target, place.URL)
		}
	}
}

// all puts paths on the target. The target is a place itself only if it is more than a site.
func (p *placeReader) all() []Location {
	target, err := url.Parse(p.target)
	if err != nil {
		target = new(url.URL)
	}
	if p.places == nil && len(target.Path) > 1 {
		return []Location{{URL: p.target}}
	}
	for i := range p.places {
		if place := &p.places[i]; strings.HasPrefix(place.URL, "/") && target.Host != "" {
			place.URL = target.Scheme + "://" + target.Host + place.URL
		} else if place.File != "" && place.Line == 0 {
			place.Line, p.line = p.line, 0
		}
	}
	return distinct(p.places)
}

func placesInText(text string, kind labelKind) (places []Location) {
	if quoted := spacedPath().FindStringSubmatch(text); quoted != nil && kind == fileLabel {
		return parseFile(quoted[1])
	}
	text = strings.ReplaceAll(text, "<br>", " ")
	// A link's text often repeats its address in short, and an address in the report itself is no place.
	text = link().ReplaceAllStringFunc(text, func(whole string) string {
		parts := link().FindStringSubmatch(whole)
		if codeLink().MatchString(parts[2]) {
			return parts[2]
		}
		return parts[1]
	})
	for _, match := range placeWord().FindAllStringSubmatch(text, -1) {
		word, lineAfter := strings.TrimRight(match[1], ".:"), match[2]
		file, linked := fileWord().FindStringSubmatch(word), codeLink().FindStringSubmatch(word)
		wantsFile := kind == fileLabel || kind == placeLabel && !strings.HasPrefix(word, "/")
		switch {
		case linked != nil:
			places = append(places, inFile(linked[1], lineNumber(linked[2])))
		case input.IsWebURL(word):
			places = append(places, Location{URL: word})
		case file != nil && !hostName().MatchString(file[1]) && (wantsFile || file[2] != "" || lineAfter != ""):
			places = append(places, inFile(file[1], lineNumber(cmp.Or(file[2], lineAfter))))
		case strings.HasPrefix(word, "/") && kind != fileLabel && (word != "/" || strings.Count(text, " ") < 2):
			places = append(places, Location{URL: word})
		case kind == urlLabel && places == nil && bareRoute().MatchString(word):
			places = append(places, Location{URL: word})
		}
	}
	return places
}

// codePlacesIn returns the lines of files that prose mentions. A bare name or a URL there may be anything.
func codePlacesIn(text string) (places []Location) {
	for _, place := range placesInText(text, noLabel) {
		if place.Line > 0 {
			places = append(places, place)
		}
	}
	return distinct(places)
}

func lineNumber(digits string) int64 {
	number, _ := strconv.ParseInt(digits, 10, 32) // 0 stands for none
	return number
}
