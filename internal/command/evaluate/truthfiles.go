package evaluate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/engine/publish"
	"assay/internal/formats/dataset"
	"assay/internal/input"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
)

// findTruth lists a plain dataset's truth. A file that is not read is listed too, with no content, to be warned of.
func (d *Dataset) findTruth() error {
	var targets []dataset.Target
	for _, subset := range d.Subsets {
		for _, target := range subset.Targets {
			if target.GTFile == subset.GTFile {
				target.Line = subset.Line // where gt_file stands
			}
			targets = append(targets, target)
		}
	}
	pooled := slices.ContainsFunc(targets, func(t dataset.Target) bool { return t.GTFile == "" })
	// A folder that holds the dataset holds much else, such as experiments.
	mixed := inside(d.File.Path, d.TruthDir)
	names, err := filesBelow(d.TruthDir, ".", !mixed)
	if err != nil && pooled {
		return fault.At(d.TruthDir, 0, "%s; the ground truth is expected here, and -g names another folder", fault.Path("", err).Cause)
	}
	nameOf, paths := map[string]string{}, map[string]string{} // of the folder's files by path; of those that are read by name
	for _, name := range names {
		at := filepath.Join(d.TruthDir, filepath.FromSlash(name))
		if nameOf[at] = name; pooled && truth.IsFile(name) {
			paths[name] = at
		}
	}
	for _, target := range targets {
		if target.GTFile == "" {
			continue
		}
		places := []string{filepath.FromSlash(target.GTFile)}
		if !filepath.IsAbs(places[0]) {
			places = []string{filepath.Join(d.TruthDir, places[0]), d.Beside(places[0])}
		}
		i := slices.IndexFunc(places, exists)
		if i < 0 {
			return fault.At(d.File.Path, target.Line, "gt_file: there is no file %s", strings.Join(slices.Compact(places), " or "))
		}
		// A file of the truth's folder keeps its one name, however gt_file spells it.
		name := truth.NameOf(target.GTFile)
		if own := nameOf[places[i]]; paths[own] != "" {
			name = own
		}
		paths[name] = places[i]
	}
	for _, at := range paths {
		delete(nameOf, at)
	}
	for at, name := range nameOf {
		if !mixed && !truth.IsAside(name) && paths[name] == "" {
			unread := artifact.FromBytes(name, nil)
			unread.Path = at
			d.TruthFiles = append(d.TruthFiles, unread)
		}
	}
	return d.addTruth(paths)
}

// addTruth hashes the files that are read, given their paths by name, and the one with what reviews added.
func (d *Dataset) addTruth(paths map[string]string) error {
	// The truth's folder may be the dataset's, and then has it already.
	if added := d.Beside(truth.AddedFile); exists(added) && (paths[truth.AddedFile] == "" || !sameFolder(added, paths[truth.AddedFile])) {
		paths["review/"+truth.AddedFile] = added
	}
	for name, at := range paths {
		file, err := artifact.FromDisk(name, at)
		if err != nil {
			return err
		}
		d.TruthFiles = append(d.TruthFiles, file)
	}
	slices.SortFunc(d.TruthFiles, func(a, b artifact.File) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

// filesBelow names the files in root/dir, relative to root, and if deep those of its sub-folders.
// It follows no link to a folder, which could lead in a circle: that is named as a file is.
func filesBelow(root, dir string, deep bool) (names []string, err error) {
	folder := filepath.Join(root, filepath.FromSlash(dir))
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && (!truth.IsFile(name) || !isDir(folder, entry)):
			names = append(names, name)
		case deep && entry.IsDir() && !input.Stray(name) && !publish.IsOutput(filepath.Join(folder, entry.Name())):
			below, err := filesBelow(root, name, deep)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		}
	}
	return names, err
}

// inside reports whether a file lies in a folder, at any depth.
func inside(file, folder string) bool {
	for dir, _ := filepath.Abs(file); dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); sameFolder(dir, folder) {
			return true
		}
	}
	return false
}
