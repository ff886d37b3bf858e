package offline

import (
	"iter"
	"slices"
	"strings"
)

var systemFolders = []string{"/bin/", "/etc/", "/proc/", "/root/", "/tmp/", "/usr/", "/var/"}

// endpoints yields the paths in a text, without what varies between two mentions of
// one route: both "https://host/api/v2/orders/17?x=1" and "/orders/{id}" yield "/orders".
func endpoints(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			slash := strings.IndexByte(text, '/')
			if slash < 0 {
				return
			}
			end := len(text)
			if n := strings.IndexAny(text[slash:], " \t\r\n?#,;\"'`)]\\"); n >= 0 {
				end = slash + n
			}
			path := strings.ToLower(text[slash:end])
			if hosted, ok := strings.CutPrefix(path, "//"); ok {
				_, path, _ = strings.Cut(hosted, "/")
			} else if slash > 0 && !strings.ContainsRune(" \t\r\n\"'`([=", rune(text[slash-1])) {
				path = "" // "read/write", "</script>"
			} else if slices.ContainsFunc(systemFolders, func(folder string) bool { return strings.HasPrefix(path, folder) }) {
				path = ""
			}
			if route := fixedSegments(path); route != "" && !yield(route) {
				return
			}
			text = text[end:]
		}
	}
}

func fixedSegments(path string) string {
	var route strings.Builder
	for segment := range strings.SplitSeq(strings.TrimRight(path, ".:"), "/") {
		if segment == "api" || strings.Trim(segment, "v0123456789.") == "" || strings.ContainsAny(segment, "{<[:$*") {
			continue
		}
		route.WriteByte('/')
		route.WriteString(segment)
	}
	return route.String()
}

// sharedEndpoint returns the endpoint of the entry that the finding names best, and how well: 1 for
// the same, and a half where one has a longer prefix or the finding goes on below it, perhaps with a name for an id.
func sharedEndpoint(finding, entry *document) (endpoint string, fit float64) {
	for _, known := range entry.endpoints {
		for _, named := range finding.endpoints {
			rest, below := strings.CutPrefix(named, known)
			below = below && strings.HasPrefix(rest, "/")
			switch {
			case named == known, below && strings.Count(rest, "/") == 1 && strings.ContainsAny(rest, "0123456789"):
				return known, 1
			case fit == 0 && (below || strings.HasSuffix(named, known) || strings.HasSuffix(known, named)):
				endpoint, fit = known, 0.5
			}
		}
	}
	return endpoint, fit
}
