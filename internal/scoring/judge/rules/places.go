package rules

import (
	"fmt"
	"iter"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/schema"
)

// places finds a target's entries by where they are.
type places struct {
	truth     []schema.TruthEntry
	testCases map[string][]int
	files     map[string][]int
	routes    []route
	unplaced  []int
}

type route struct {
	entry    int
	segments []string
}

func indexPlaces(truth []schema.TruthEntry) places {
	p := places{truth: truth, testCases: map[string][]int{}, files: map[string][]int{}}
	for i, entry := range truth {
		switch {
		case !CanJudge(entry):
			p.unplaced = append(p.unplaced, i)
			continue
		case entry.TestCase != "":
			p.testCases[entry.TestCase] = append(p.testCases[entry.TestCase], i)
		case entry.File != "":
			p.files[cleanFile(entry.File)] = append(p.files[cleanFile(entry.File)], i)
		}
		for _, segments := range pathsOf(entry.URL) {
			p.routes = append(p.routes, route{i, segments})
		}
	}
	return p
}

// at yields each entry at a location, with the words for that place.
func (p places) at(location schema.Location) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, name := range strings.FieldsFunc(location.File+" "+location.URL, endsName) {
			for _, entry := range p.testCases[name] {
				if !yield(entry, name) {
					return
				}
			}
		}
		file := p.longestSuffix(cleanFile(location.File))
		for _, i := range p.files[file] {
			entry := &p.truth[i]
			near := location.Line > 0 && entry.Line-lineTolerance <= location.Line && location.Line <= max(entry.Line, entry.EndLine)+lineTolerance
			if (entry.Line == 0 || near) && !yield(i, strings.TrimSuffix(fmt.Sprintf("%s:%d", file, location.Line), ":0")) {
				return
			}
		}
		if p.routes == nil {
			return
		}
		for _, segments := range pathsOf(location.URL) {
			for _, r := range p.routes {
				if slices.EqualFunc(r.segments, segments, fits) && !yield(r.entry, "/"+strings.Join(segments, "/")) {
					return
				}
			}
		}
	}
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// longestSuffix returns the truth's file that a reported path ends in: scanners put the checkout's folder in front.
func (p places) longestSuffix(file string) string {
	for file != "" && p.files[file] == nil {
		_, file, _ = strings.Cut(file, "/")
	}
	return file
}

func cleanFile(file string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(file, `\`, "/")), "/")
}

var (
	method   = regexp.MustCompile(`^[A-Z]+ +`)
	origin   = regexp.MustCompile(`^([^/]*:)?//[^/]*`)
	bareHost = regexp.MustCompile(`^([^/]+:\d+(/|$)|localhost(/|$)|[^/]+\.[^/]+/)`)
)

// pathsOf returns the segments of a URL's path. The host is left out, since a target runs at many addresses.
// With no scheme, what looks like a host (shop.test/a) may be part of the path (index.php/a), and both are returned.
func pathsOf(address string) [][]string {
	if address == "" {
		return nil
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	address = origin.ReplaceAllLiteralString(method.ReplaceAllLiteralString(address, ""), "")
	paths := [][]string{segmentsOf(address)}
	if host := bareHost.FindString(address); host != "" {
		paths = append(paths, segmentsOf(address[len(host):]))
	}
	return paths
}

func segmentsOf(address string) []string {
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return strings.FieldsFunc(address, func(r rune) bool { return r == '/' })
}

// fits lets {id}, <id>, :id and * in the truth stand for any one segment.
func fits(pattern, segment string) bool {
	return pattern == segment || strings.ContainsAny(pattern[:1], "{<:*")
}
