package rules

import (
	"path"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/scoring/judge"
	"assay/schema"
)

// files tells which of the truth's files a reported path is, if it can be only one.
type files struct {
	whole, ends names // by path, and by each path that a longer one ends in
	folders     map[string]bool
	longest     int
	caseless    bool // the truth was written where letter case tells no files apart
	target      string

	roots map[string]int     // by what stands in front of a file of the truth: how many reported paths have it
	found map[spelling]*file // nil for a path that is none of them
}

// spelling is a path as a report gives it.
type spelling struct{ root, file string }

// names holds files by a name, as it is and in lower case. A name that several files share gives nil.
type names struct{ exact, folded map[string]*file }

func (n names) add(name string, f *file) {
	claim := func(table map[string]*file, key string) {
		if _, taken := table[key]; taken {
			table[key] = nil
		} else {
			table[key] = f
		}
	}
	claim(n.exact, name)
	claim(n.folded, strings.ToLower(name))
}

func (n names) get(name string, caseless bool) *file {
	if f := n.exact[name]; f != nil || !caseless {
		return f
	}
	return n.folded[strings.ToLower(name)]
}

func newFiles() *files {
	newNames := func() names { return names{map[string]*file{}, map[string]*file{}} }
	return &files{whole: newNames(), ends: newNames(), folders: map[string]bool{}, roots: map[string]int{}, found: map[spelling]*file{}}
}

func (fs *files) add(index int, entry *schema.TruthEntry) {
	written, lines := input.FileAndLines(entry.File)
	if written == "" {
		return
	}
	p := parsePath(written)
	f := fs.whole.exact[p.name]
	if f == nil {
		f = &file{name: p.name}
		fs.whole.add(p.name, f)
		for folder, rest, more := strings.Cut(p.name, "/"); more; folder, rest, more = strings.Cut(rest, "/") {
			fs.ends.add(rest, f)
			fs.folders[folder] = true
		}
	}
	fs.longest, fs.caseless, fs.target = max(fs.longest, len(p.name)), fs.caseless || p.caseless, entry.Target
	if entry.Line == 0 && lines != nil {
		f.add(index, lines[0], entry.EndLine)
	} else {
		f.add(index, entry.Line, entry.EndLine)
	}
}

// finish places every path of the report, once all of them have shown which root the tool had.
func (fs *files) finish(report []judge.Question) {
	if fs.longest == 0 {
		return
	}
	for _, f := range fs.whole.exact {
		f.finish()
	}
	for _, q := range report {
		for _, at := range q.Locations {
			if at.File != "" {
				fs.found[spelling{at.FileRoot, at.File}] = nil
			}
		}
	}
	for s := range fs.found {
		for _, h := range fs.hits(parsePath(s.full())) {
			fs.roots[h.root]++
		}
	}
	for s := range fs.found {
		f := fs.resolve(s)
		if decoded := unescape(s.file); f == nil && decoded != s.file {
			f = fs.resolve(spelling{s.root, decoded})
		}
		fs.found[s] = f
	}
}

func (fs *files) find(at schema.Location) *file { return fs.found[spelling{at.FileRoot, at.File}] }

func (fs *files) resolve(s spelling) *file {
	p := parsePath(s.full())
	caseless := p.caseless || fs.caseless
	whole := fs.whole.get(p.name, caseless)
	if whole != nil && !p.absolute {
		return whole
	}
	// A tool that ran in a folder of the checkout leaves that folder out. A bare name is a file at the top, though,
	// where the report's other paths start there.
	if f := fs.ends.get(p.name, caseless); f != nil && whole == nil && (strings.Contains(p.name, "/") || fs.roots[""] == 0) {
		return f
	}
	var best hit
	for _, h := range fs.hits(p) {
		if best.file == nil || fs.roots[h.root] > fs.roots[best.root] {
			best = h
		}
	}
	if best.file != nil && !fs.isNamesake(best) {
		return best.file
	}
	if own := parsePath(s.file).name; best.file == nil && s.root != "" && strings.Contains(own, "/") {
		return fs.ends.get(own, caseless) // the folder was mounted under another name
	}
	return nil
}

// hit is a file of the truth that a path ends in.
type hit struct {
	file *file
	root string // what stands in front: empty, or with a slash at its end
}

// hits returns the longest first.
func (fs *files) hits(p cleanPath) (hits []hit) {
	for rest, more := p.name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if len(rest) > fs.longest {
			continue
		}
		if f := fs.whole.get(rest, p.caseless || fs.caseless); f != nil {
			root := strings.TrimSuffix(p.name, rest)
			if p.absolute {
				root = "/" + root
			}
			hits = append(hits, hit{f, root})
		}
	}
	return hits
}

// Folders that hold no checkout, but files with the names of its own.
var (
	packageFolders = []string{"node_modules", "site-packages", "dist-packages", "vendor", "third_party"}
	innerFolders   = []string{"node_modules", "vendor", "third_party", "test", "tests", "__tests__", "spec", "examples", "docs"}
)

// isNamesake reports whether what stands in front of a hit is no root but leads into the checkout, as in tests/app.py.
func (fs *files) isNamesake(h hit) bool {
	folders := strings.Split(strings.Trim(h.root, "/"), "/")
	last := len(folders) - 1
	switch {
	case strings.EqualFold(folders[last], fs.target):
		return false
	case slices.ContainsFunc(folders[:last], func(folder string) bool { return slices.Contains(packageFolders, folder) }),
		!strings.HasPrefix(h.root, "/") && slices.Contains(innerFolders, folders[last]):
		return true
	}
	// The report's other paths may show a root further out.
	const mostLevels = 16
	inner := h.root
	for range min(len(folders), mostLevels) {
		outer, folder := path.Split(strings.TrimSuffix(inner, "/"))
		if outer == "/" || inner == "/" {
			break
		}
		mayBeInside := !strings.Contains(h.file.name, "/") || fs.folders[folder] || slices.Contains(innerFolders, folder)
		if mayBeInside && fs.roots[outer] >= fs.roots[h.root] {
			return true
		}
		inner = outer
	}
	return false
}
