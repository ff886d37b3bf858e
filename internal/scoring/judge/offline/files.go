package offline

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type place struct {
	name string // an endpoint, or a file with a leading slash
	line int64
}

func cleanFile(file string) string { return path.Clean("/" + strings.ReplaceAll(file, `\`, "/")) }

// A fileIndex knows the files of a target's entries.
type fileIndex struct {
	whole      map[string][]spot // by path, in the order of their lines
	byEnding   map[string][]spot // by what is left of a path without its first folders
	extensions []string
}

// A spot is where an entry starts.
type spot struct {
	entry int
	line  int64
}

func newFileIndex(entries []indexed) fileIndex {
	x := fileIndex{whole: map[string][]spot{}, byEnding: map[string][]spot{}}
	for e := range entries {
		for _, at := range entries[e].files {
			x.whole[at.name] = append(x.whole[at.name], spot{e, at.line})
			for ending := withoutFolder(at.name); ending != ""; ending = withoutFolder(ending) {
				x.byEnding[ending] = append(x.byEnding[ending], spot{e, at.line})
			}
			if extension := path.Ext(at.name); len(extension) > 1 && !slices.Contains(x.extensions, extension) {
				x.extensions = append(x.extensions, extension)
			}
		}
	}
	for _, lists := range []map[string][]spot{x.whole, x.byEnding} {
		for _, spots := range lists {
			slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(a.line, b.line) })
		}
	}
	return x
}

// withoutFolder turns /a/b/c into /b/c, and /c into "".
func withoutFolder(file string) string {
	if slash := strings.IndexByte(file[1:], '/'); slash >= 0 {
		return file[1+slash:]
	}
	return ""
}

// A site is a finding's place, as the truth calls it.
type site struct {
	place
	partial bool   // the name is the end of the truth's paths
	spots   []spot // none in a file that has no entry
}

// resolve allows for a tool that leaves folders out, or that puts those of its checkout in front.
func (x fileIndex) resolve(at place) site {
	if spots := x.byEnding[at.name]; spots != nil && x.whole[at.name] == nil {
		return site{at, true, spots}
	}
	for name := at.name; name != ""; name = withoutFolder(name) {
		if spots := x.whole[name]; spots != nil {
			return site{place{name, at.line}, false, spots}
		}
	}
	return site{place: at}
}

func (s *site) isIn(file string) bool {
	return s.spots != nil && (s.name == file || s.partial && strings.HasSuffix(file, s.name))
}

var lineAfterFile = regexp.MustCompile("^[`'\"]?(?::|#L|,? \\(?(?:at |on )?lines? )(\\d{1,9})")

// cited yields the files in a text, such as "app/db.py:12" or "db.py, line 12". Only the truth's extensions tell one from a host.
func (x fileIndex) cited(text string) iter.Seq[place] {
	return func(yield func(place) bool) {
		inPath := func(c byte) bool { return inToken(c) || strings.IndexByte(`./\-`, c) >= 0 }
		for end := 0; x.extensions != nil && end < len(text); end++ {
			start := end
			for end < len(text) && inPath(text[end]) {
				end++
			}
			file := strings.TrimRight(text[start:end], ".")
			if !slices.Contains(x.extensions, path.Ext(file)) {
				continue
			}
			at := place{name: cleanFile(file)}
			if m := lineAfterFile.FindStringSubmatch(text[end:]); m != nil {
				at.line, _ = strconv.ParseInt(m[1], 10, 64) // nine digits fit
			}
			if !yield(at) {
				return
			}
		}
	}
}
