package findings

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// List returns the files of a target's folder, relative to it and with slashes, for [Candidates] or [Reader.Pick].
// Below the folder itself it takes only what is known to be a report, since a tool may leave a whole checkout there:
// the runs of Strix, and Markdown in folders with names such as "findings". A missing folder has no files.
func List(folder string) ([]string, error) {
	const deepest = 3 // output/strix_runs/NAME
	var all []string
	var visit func(dir string, depth int) error
	visit = func(dir string, depth int) error {
		files, folders, err := readDir(filepath.Join(folder, filepath.FromSlash(dir)))
		if err != nil && (depth == 0 || !errors.Is(err, fs.ErrPermission)) {
			return fault.Path(filepath.Join(folder, dir), err)
		}
		isRun := isStrixRuns(path.Dir(dir)) || slices.ContainsFunc(files, func(name string) bool { return isNamed(name, strixCSV, strixSummary) }) ||
			slices.Contains(files, strixJSON) && slices.Contains(folders, strixTexts)
		for _, name := range files {
			if depth == 0 || isRun && isNamed(name, strixJSON, strixCSV, strixSummary, "run.json") || isMarkdown(name) && holdsReports(dir) {
				all = append(all, path.Join(dir, name))
			}
		}
		for _, name := range folders {
			if name := path.Join(dir, name); depth == 0 || isRun && isNamed(name, strixTexts) || depth < deepest && (isStrixRuns(name) || isStrixRuns(dir)) {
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
func holdsFindings(dir string) bool { return isNamed(dir, strixTexts, "findings", "issues", "vulns", "bugs") }

func holdsReports(dir string) bool { return holdsFindings(dir) || isNamed(dir, "deliverables", "reports") }

// readDir follows links. A broken one counts as a file, so that reading it gives the error.
func readDir(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		kind := entry.Type()
		if kind == fs.ModeSymlink {
			if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.IsDir() {
				kind = fs.ModeDir
			}
		}
		if kind.IsDir() && !input.Stray(entry.Name()) {
			folders = append(folders, entry.Name())
		} else if kind.IsRegular() || kind == fs.ModeSymlink {
			files = append(files, entry.Name())
		}
	}
	return files, folders, err
}
