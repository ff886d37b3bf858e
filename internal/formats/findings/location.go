package findings

import (
	"strconv"
	"strings"

	"assay/internal/input"
)

// locationsOf finds the places that a record names, and leaves their fields in it.
func locationsOf(record *input.Record) []Location {
	locations := placesIn(record)
	for _, key := range []string{"locations", "location", "endpoints", "urls"} {
		for _, place := range record.Peek(key).List() {
			switch place.Kind() {
			case '{':
				locations = append(locations, placesIn(&input.Record{Fields: append(place.Fields(), endpoint(place))})...)
			case '"':
				locations = append(locations, parsePlace(place.Word(), key == "endpoints" || key == "urls"))
			}
		}
	}
	return distinct(locations)
}

func placesIn(record *input.Record) []Location {
	first := Location{}
	if file := record.Peek("file", "file_path", "filename"); file.Kind() == '"' {
		first.File = file.Word()
	}
	if line := record.Peek("line", "start_line", "line_number"); first.File != "" {
		first.Line, _, _ = line.Lines() // a line that is no number stays in Extra
	}
	places := []Location{first}
	for i, url := range record.Peek("url", "uri", "endpoint").List() {
		switch {
		case url.Kind() != '"':
		case i == 0:
			places[0].URL = url.Word()
		default:
			places = append(places, Location{URL: url.Word()})
		}
	}
	return places
}

// parsePlace reads a URL, "file:line" or a file. Prose names no place.
func parsePlace(place string, isURL bool) Location {
	if isURL || isWebURL(place) {
		return Location{URL: place}
	}
	if colon := strings.LastIndexByte(place, ':'); colon > 0 {
		if line, _, ok := input.String(place[colon+1:]).Lines(); ok && line > 0 {
			return Location{File: place[:colon], Line: line}
		}
	}
	if strings.Contains(place, ".") && !strings.ContainsAny(place, " \n") {
		return Location{File: place}
	}
	return Location{}
}

func isWebURL(place string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(place), "://")
	return found && (scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss")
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
	fields := []input.Field{text("file", l.File), text("url", l.URL)}
	if l.Line > 0 {
		fields = append(fields, input.Field{Key: "line", Value: input.Value(strconv.FormatInt(l.Line, 10))})
	}
	return fields
}

// inFile is a place in a file, or no place if the file is blank.
func inFile(file string, line int64) Location {
	if file = strings.TrimSpace(file); file == "" {
		return Location{}
	}
	return Location{File: file, Line: max(line, 0)}
}
