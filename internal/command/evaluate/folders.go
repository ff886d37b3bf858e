package evaluate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/engine/publish"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
)

// listing is the folders in a folder, in natural order.
type listing struct {
	targets []string
	folders []string       // the others that may be runs or experiments
	ignored []*fault.Input // those that may not, each with the reason
	broken  []*fault.Input // links to nothing
}

// Folders lists, in natural order, the folders in dir that are neither hidden, stray, assay's own nor links to each other.
func Folders(dir string) ([]string, error) {
	l, err := list(dir, nil)
	return l.folders, err
}

func (d *Dataset) list(dir string) (listing, error) { return list(dir, d.TargetIDs) }

func list(dir string, targetIDs []string) (l listing, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return l, fault.Path(dir, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return natural.Compare(a.Name(), b.Name()) })
	ofTarget, named := map[string]bool{}, map[string]fs.DirEntry{}
	for _, entry := range entries {
		named[entry.Name()] = entry
	}
	for _, id := range targetIDs {
		top := id
		for path.Dir(top) != "." && fs.ValidPath(top) {
			top = path.Dir(top) // an id with slashes is folders in folders
		}
		if entry := named[top]; entry != nil && isDir(dir, entry) && (top == id || exists(filepath.Join(dir, id))) {
			l.targets, ofTarget[top] = append(l.targets, id), true
		}
	}
	var links []string
	for _, entry := range entries {
		name, isLink := entry.Name(), entry.Type() == fs.ModeSymlink
		switch folder := filepath.Join(dir, name); {
		case ofTarget[name] || name == OutputsDir || name == RecordedDir:
		case isLink && !exists(folder) && !input.Stray(name):
			l.broken = append(l.broken, fault.At(folder, 0, "is left out: it is a link to nothing"))
		case !isDir(dir, entry):
		case input.Stray(name):
			l.ignored = append(l.ignored, fault.At(folder, 0, "is left out: its name marks it as hidden or as a backup"))
		case publish.IsOutput(folder):
			l.ignored = append(l.ignored, fault.At(folder, 0, "is left out: its manifest.json marks it as an output folder"))
		case isLink:
			links = append(links, name)
		default:
			l.folders = append(l.folders, name)
		}
	}
	l.addLinks(dir, links)
	return l, nil
}

// addLinks adds those that lead to a folder not yet listed. One such as "latest" would count a run twice.
func (l *listing) addLinks(dir string, links []string) {
	if links == nil {
		return
	}
	nameOf := map[string]string{} // by real path
	names := slices.Concat(l.folders, links)
	l.folders = nil
	for _, name := range names {
		folder := filepath.Join(dir, name)
		resolved, _ := filepath.Abs(folder)
		if evaluated, err := filepath.EvalSymlinks(resolved); err == nil {
			resolved = evaluated
		}
		if other, taken := nameOf[resolved]; taken {
			l.ignored = append(l.ignored, fault.At(folder, 0, "is left out: it is the same folder as %s", other))
			continue
		}
		nameOf[resolved], l.folders = name, append(l.folders, name)
	}
	slices.SortFunc(l.folders, natural.Compare)
}

// missed returns a warning for each folder that is left out and might have changed a score.
func (l listing) missed(holdsFindings func(folder string) bool) []*fault.Input {
	return append(slices.DeleteFunc(slices.Clone(l.ignored), func(w *fault.Input) bool { return !holdsFindings(w.File) }), l.broken...)
}
