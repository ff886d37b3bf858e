package override

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/schema"
)

// Places spells a finding's locations as overrides do, sorted. With none, its one place is "".
// A URL loses its host and its query, which differ from run to run.
func Places(locations []schema.Location) []string {
	var places []string
	for _, at := range locations {
		var parts []string
		if at.File != "" {
			file := path.Clean(strings.ReplaceAll(at.File, `\`, "/"))
			parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s:%d", file, at.Line), ":0"))
		}
		if at.URL != "" {
			parts = append(parts, Route(at.URL))
		}
		if place := strings.TrimSpace(strings.Join(parts, " ")); place != "" {
			places = append(places, place)
		}
	}
	if places == nil {
		return []string{""}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// Route returns the path of a URL.
func Route(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, address, _ = strings.Cut(rest, "/")
	}
	return "/" + strings.TrimPrefix(address, "/")
}

// A decision must outlast a better reading of its finding, which may find a line or a URL
// that was passed over, or take the wrapping off a place.

// covering returns the places at which a decision holds for this one: itself, each part of it, and anywhere.
func covering(place string) []string {
	file, route := split(place)
	name, hasLine := strings.CutSuffix(strings.TrimRight(cmp.Or(file, route), "0123456789"), ":") // an absolute file looks like a route
	if !hasLine {
		name = file
	}
	wider := []string{place}
	for _, part := range []string{name + " " + route, file, name, route, ""} {
		part = strings.TrimSpace(part)
		if !slices.Contains(wider, part) {
			wider = append(wider, part)
		}
	}
	return wider
}

// respell reads a place as a finding's is read: "db.py#L12" is "db.py:12", and "N/A" is none.
func respell(place string) string {
	file, route := split(place)
	name, lines := input.FileAndLines(file)
	at := schema.Location{File: name, URL: route}
	if lines != nil {
		at.Line = lines[0]
	}
	if text := strings.TrimPrefix(route, "/"); text != "" {
		at.URL = input.URL(text)
	}
	return Places([]schema.Location{at})[0]
}

func split(place string) (file, route string) {
	if at := strings.LastIndex(" "+place, " /"); at >= 0 {
		return strings.TrimSpace(place[:at]), place[at:]
	}
	return place, ""
}
