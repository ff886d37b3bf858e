package graph

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/sys/fault"
)

// readDeps returns the files that a step depends on, named from home. Each pattern is a file, a folder or a glob.
func readDeps(home string, patterns []string) (files []artifact.File, err error) {
	for _, pattern := range patterns {
		found := []string{pattern}
		if !filepath.IsAbs(pattern) {
			found[0] = filepath.Join(home, pattern)
		}
		if _, err := os.Stat(found[0]); err != nil {
			if found, _ = filepath.Glob(found[0]); found == nil {
				return nil, fmt.Errorf("deps: there is no %s in %s", pattern, home)
			}
		}
		for _, at := range found {
			more, err := filesAt(at)
			if err != nil {
				return nil, err
			}
			files = append(files, more...)
		}
	}
	for i, file := range files {
		if name, err := filepath.Rel(home, file.Path); err == nil {
			files[i].Name = filepath.ToSlash(name)
		}
	}
	slices.SortFunc(files, func(a, b artifact.File) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b artifact.File) bool { return a.Name == b.Name }), nil
}

func filesAt(at string) ([]artifact.File, error) {
	if info, err := os.Stat(at); err == nil && info.IsDir() {
		// Python writes its compiled modules beside the source when the step runs.
		return artifact.FromDir(at, func(name string) bool {
			return !strings.HasPrefix(path.Base(name), ".") && path.Base(path.Dir(name)) != "__pycache__"
		})
	}
	file, err := artifact.FromDisk(filepath.ToSlash(at), at)
	return []artifact.File{file}, err
}

// checkDeps keeps the result of an edited script from being cached under the old one's key.
func (e *executable) checkDeps() error {
	if e.deps == nil {
		return nil
	}
	for _, file := range e.deps.files {
		if sum, _, err := artifact.Hash(file.Path); err != nil || sum != file.Digest {
			return fault.Incomplete("%s changed while step %s ran; run again", file.Path, e.step.Name)
		}
	}
	return nil
}
