package findings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// The names that a place's fields go by, the preferred one first. Truth is read with them too.
var (
	FileKeys = []string{"file", "file_path", "filename", "affected_file", "source_file"}
	LineKeys = []string{"line", "start_line", "line_number", "line_start", "lineno", "lines", "line_numbers", "line_range"}
	URLKeys  = []string{"url", "uri", "endpoint", "affected_url", "affected_endpoint", "matched_at"}

	// These may hold several places, and all but the lists of URLs a file or a URL.
	urlListKeys = []string{"endpoints", "urls", "affected_urls", "affected_endpoints"}
	ListKeys    = append([]string{"locations", "location", "instances", "code_locations", "code_location", "files", "affected_files"}, urlListKeys...)
)

// LocationsOf finds the places that a record names, and leaves their fields in it.
func LocationsOf(record *input.Record) []Location {
	locations := placesIn(record)
	hasURL := len(locations) > 0 && locations[0].URL != ""
	for _, key := range ListKeys {
		for _, place := range record.Peek(key).Cell().List() {
			switch {
			case place.Kind() == '{':
				locations = append(locations, placesIn(&input.Record{Fields: append(place.Fields(), endpoint(place))})...)
			case place.Kind() != '"':
			case slices.Contains(urlListKeys, key):
				locations = append(locations, eachPlace(place.Word(), parseURL)...)
			default:
				// Beside a URL, a bare path is that URL again or a file, and no further instance.
				locations = append(locations, slices.DeleteFunc(eachPlace(place.Word(), parsePlace), func(at Location) bool {
					return hasURL && key != "locations" && key != "instances" && at.File == "" && !input.IsWebURL(at.URL)
				})...)
			}
		}
	}
	// A file and its line may stand in different fields.
	locations = distinct(locations)
	if len(locations) == 1 && locations[0].File != "" && locations[0].Line == 0 {
		location := record.Peek("location")
		lines := slices.Concat(linesIn(record), linesIn(location.Record()), location.LineList())
		locations = atLines(locations[0], distinct(lines))
	}
	return locations
}

// placesIn reads the plain fields. The first file and the first URL are one place.
func placesIn(record *input.Record) []Location {
	places, urls := placesUnder(record, FileKeys, parseFile), placesUnder(record, URLKeys, parseURL)
	if path := record.Peek("path"); places == nil && urls == nil && path.Kind() == '"' {
		if record.Has(LineKeys...) {
			places = parseFile(path.Word())
		} else {
			places = parsePlace(path.Word())
		}
	}
	if len(places) == 1 && places[0].File != "" {
		if root := record.Peek("file_root"); root.Kind() == '"' {
			places[0].Root = root.Word()
		}
		places = atLines(places[0], linesIn(record))
	}
	if len(places) > 0 && len(urls) > 0 && places[0].URL == "" {
		places[0].URL, urls = urls[0].URL, urls[1:]
	}
	return append(places, urls...)
}

func placesUnder(record *input.Record, keys []string, parse func(string) []Location) (places []Location) {
	for _, value := range record.Peek(keys...).Cell().List() {
		if value.Kind() == '"' {
			places = append(places, eachPlace(value.Word(), parse)...)
		}
	}
	return places
}

// linesIn leaves a line that is no number to stay among the other fields.
func linesIn(record *input.Record) []int64 {
	lines := cmp.Or(record.Peek(LineKeys...), record.Peek("start").Get("line"))
	if lines.Kind() == '{' {
		lines = cmp.Or(lines.Get("start"), lines.Get("begin"))
	}
	return lines.LineList()
}

// atLines repeats a place for each line, if there are any.
func atLines(place Location, lines []int64) []Location {
	places := slices.Repeat([]Location{place}, max(len(lines), 1))
	for i, line := range lines {
		places[i].Line = line
	}
	return places
}

var (
	placeSeparator = lazy.Regexp(`[,;]\s+|\s*\n\s*|\s+(?:->|→|and)\s+`)
	localHost      = lazy.Regexp(`^(?:localhost|\d+\.\d+\.\d+\.\d+)(?:[:/]|$)|^[\w.-]+:\d+/`)
	hostAndPath    = lazy.Regexp(`^[\w-]+(?:\.[\w-]+)+/`)
)

// eachPlace reads a text as several places if each of its parts is one, and else as one.
func eachPlace(text string, parse func(string) []Location) (places []Location) {
	if !strings.ContainsAny(text, " \n") {
		return parse(text)
	}
	for _, part := range placeSeparator().Split(text, -1) {
		if parsePlace(part) == nil {
			return parse(text)
		}
		places = append(places, parse(part)...)
	}
	return places
}

func parseURL(text string) []Location {
	if url := input.URL(text); url != "" {
		return []Location{{URL: url}}
	}
	return nil
}

// parseFile reads what is meant to be a file.
func parseFile(text string) []Location {
	file, lines := input.FileAndLines(text)
	if file == "" {
		return nil
	}
	return atLines(Location{File: file}, lines)
}

// parsePlace reads what may be a URL or a file. Prose names no place.
func parsePlace(text string) []Location {
	url := input.URL(text)
	address := input.WithoutMethod(url)
	if input.IsWebURL(address) || address != url && strings.HasPrefix(address, "/") || localHost().MatchString(address) {
		return []Location{{URL: url}}
	}
	if places := parseFile(text); places != nil && isSurelyFile(places[0]) {
		return places
	}
	if looksLikeRoute(url) {
		return []Location{{URL: url}}
	}
	return nil
}

func isSurelyFile(at Location) bool {
	if strings.ContainsAny(at.File, "?#") {
		return false
	}
	// A line makes a file of most words, but not of a phrase or of a call such as "find(), line 12".
	isPhrase := strings.Contains(at.File, " ") && !strings.ContainsAny(at.File, "./")
	return input.LooksLikeFile(at.File) || at.Line > 0 && !isPhrase && !strings.Contains(at.File, "(")
}

// looksLikeRoute tells an address that has no scheme.
func looksLikeRoute(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	hasQuery := strings.Contains(first, "?") && strings.Contains(first, "=")
	return strings.HasPrefix(first, "/") || strings.Contains(first, "#/") || hasQuery || hostAndPath().MatchString(first)
}

// locationFields names the first place in the plain fields, and all of them in a list if there are more.
func locationFields(locations []Location) []input.Field {
	if len(locations) == 0 {
		return nil
	}
	fields := locations[0].fields()
	if len(locations) > 1 {
		places := make([]string, len(locations))
		for i, location := range locations {
			places[i] = string(input.Object(location.fields()...))
		}
		fields = append(fields, input.Field{Key: "locations", Value: input.Value("[" + strings.Join(places, ",") + "]")})
	}
	return fields
}

func (l Location) fields() []input.Field {
	fields := []input.Field{text("file", l.File), text("file_root", l.Root), text("url", l.URL)}
	if l.Line > 0 {
		fields = append(fields, input.Field{Key: "line", Value: input.Value(strconv.FormatInt(l.Line, 10))})
	}
	return fields
}

// inFile is a place in a file, or no place if the text names none.
func inFile(text string, line int64) Location {
	places := parseFile(text)
	if places == nil {
		return Location{}
	}
	return Location{File: places[0].File, Line: cmp.Or(max(line, 0), places[0].Line)}
}

// atURL is no place if the text is no URL.
func atURL(text string) Location { return Location{URL: input.URL(text)} }
