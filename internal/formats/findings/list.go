package findings

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// List returns the files of a target's folder, relative to it and with slashes, for [Candidates] or [Reader.Pick].
// Below the folder itself it takes only what is known to be a report, since a tool may leave a whole checkout there:
// the runs of Strix, and Markdown in folders with names such as "findings". A missing folder has no files.
func List(folder string) ([]string, error) {
	return list(func(dir string) (files, folders []string, err error) {
		return readDir(filepath.Join(folder, filepath.FromSlash(dir)))
	})
}

// Listed returns those of the names, which all lie in or below folder, that [List] would find.
func Listed(folder string, names []string) []string {
	files, folders := map[string][]string{}, map[string][]string{}
	known := map[string]bool{}
	for _, name := range names {
		name = strings.TrimPrefix(name, folder+"/")
		files[path.Dir(name)] = append(files[path.Dir(name)], path.Base(name))
		for dir := path.Dir(name); dir != path.Dir(dir) && !known[dir]; dir = path.Dir(dir) {
			known[dir] = true
			folders[path.Dir(dir)] = append(folders[path.Dir(dir)], path.Base(dir))
		}
	}
	listed, _ := list(func(dir string) ([]string, []string, error) { return files[dir], folders[dir], nil })
	for i, name := range listed {
		listed[i] = path.Join(folder, name)
	}
	return listed
}

func list(readDir func(dir string) (files, folders []string, err error)) ([]string, error) {
	const deepest = 3 // output/strix_runs/NAME
	var all []string
	var visit func(dir string, depth int) error
	visit = func(dir string, depth int) error {
		files, folders, err := readDir(dir)
		if err != nil && (depth == 0 || holdsReports(dir) || isStrixRuns(dir) || isStrixRuns(path.Dir(dir))) {
			return err
		}
		isRun := isStrixRun(dir, files, folders)
		for _, name := range files {
			ofRun := isRun && isNamed(name, strixJSON, strixCSV, strixSummary, "run.json")
			if depth == 0 || ofRun || isMarkdown(name) && holdsReports(dir) {
				all = append(all, path.Join(dir, name))
			}
		}
		for _, name := range folders {
			name = path.Join(dir, name)
			ofRun := isRun && isNamed(name, strixTexts)
			leadsToRun := depth < deepest && (isStrixRuns(name) || isStrixRuns(dir))
			if !input.Stray(name) && (depth == 0 || ofRun || leadsToRun) {
				if err := visit(name, depth+1); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err := visit(".", 0)
	return all, err
}

// holdsFindings reports whether a folder's name says that each file in it is a finding.
func holdsFindings(dir string) bool {
	return isNamed(dir, strixTexts, "findings", "issues", "vulns", "bugs")
}

func holdsReports(dir string) bool {
	return holdsFindings(dir) || isNamed(dir, "deliverables", "reports")
}

// readDir follows links. A broken one counts as a file, so that reading it gives the error.
func readDir(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, fault.Path(folder, err)
	}
	for _, entry := range entries {
		kind := entry.Type()
		if kind == fs.ModeSymlink {
			if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.IsDir() {
				kind = fs.ModeDir
			}
		}
		if kind.IsDir() {
			folders = append(folders, entry.Name())
		} else if kind.IsRegular() || kind == fs.ModeSymlink {
			files = append(files, entry.Name())
		}
	}
	return files, folders, nil
}
