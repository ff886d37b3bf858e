package scored

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/command/evaluate"
	"assay/internal/engine/publish"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
)

// folders lists the folders that are named and those in the parent, each once.
func (sel Selection) folders() ([]*Experiment, error) {
	var all []*Experiment
	seen := map[string]bool{}
	add := func(dir string, guessed bool) {
		if key := strings.Join(pathOf(dir), "/"); !seen[key] {
			seen[key] = true
			all = append(all, &Experiment{Dir: dir, Out: sel.outputFolder(dir, guessed), guessed: guessed})
		}
	}
	for _, dir := range sel.Dirs {
		if _, err := os.ReadDir(dir); err != nil {
			return nil, fault.Path(dir, err)
		}
		add(dir, false)
	}
	if sel.Parent == "" {
		return all, nil
	}
	names, err := evaluate.Folders(sel.Parent)
	if err != nil {
		return nil, err
	}
	if publish.IsOutput(sel.Parent) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "tables" })
	}
	names = append(names, evaluations(sel.Parent)...)
	slices.SortFunc(names, natural.Compare)
	for _, name := range names {
		add(filepath.Join(sel.Parent, name), true)
	}
	return all, nil
}

// evaluations names the folders in parent that evaluate was given as -o, for one experiment each.
func evaluations(parent string) (names []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		manifest, _ := publish.Peek(filepath.Join(parent, entry.Name()))
		if _, ok := manifest.Commands[evaluate.Command]; ok && entry.Name() != evaluate.OutputsDir {
			names = append(names, entry.Name())
		}
	}
	return names
}

// looksLikeExperiment tells, with no dataset at hand, a folder that is not evaluated yet from one that never will be.
func looksLikeExperiment(dir string) bool {
	return slices.ContainsFunc([]string{evaluate.OutputsDir, evaluate.RecordedDir, "*/findings.*", "*/*/findings.*"}, func(pattern string) bool {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		return matches != nil
	})
}

// pathOf splits the absolute path of the experiment that dir is, or is the output folder of.
func pathOf(dir string) []string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if filepath.Base(dir) == evaluate.OutputsDir {
		dir = filepath.Dir(dir)
	}
	return strings.Split(filepath.ToSlash(dir), "/")
}

// label gives each experiment the shortest end of its path that no other's has.
func label(experiments []*Experiment) {
	paths := make([][]string, len(experiments))
	sharers := map[string]int{}
	for i, e := range experiments {
		paths[i] = pathOf(e.Dir)
		for from := range paths[i] {
			sharers[end(paths[i], from)]++
		}
	}
	for i, e := range experiments {
		from := len(paths[i]) - 1
		for from > 0 && sharers[end(paths[i], from)] > 1 {
			from--
		}
		e.Label = end(paths[i], from)
	}
}

// end spells out bytes that are not UTF-8: a table would replace them, and so make distinct labels equal.
func end(path []string, from int) string {
	label := strings.Join(path[from:], "/")
	if !utf8.ValidString(label) {
		return strings.Trim(strconv.Quote(label), `"`)
	}
	return label
}
