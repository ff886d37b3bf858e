// Package versus finds the files of a head-to-head, and runs its graphs.
package versus

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// bench is the folder of a benchmark, or the embedded example where dir is empty.
type bench struct {
	dir   string
	files fs.FS
}

func openBench(dir string) (bench, error) {
	if dir == "" {
		files, err := fs.Sub(assay.Versus, "examples/versus")
		return bench{files: files}, err
	}
	if _, err := os.Stat(dir); err != nil {
		return bench{}, fault.Path(dir, err)
	}
	if info, err := os.Stat(filepath.Join(dir, "targets")); err != nil || !info.IsDir() {
		return bench{}, fault.At(dir, 0, "expected a folder that holds targets/")
	}
	return bench{dir, os.DirFS(dir)}, nil
}

// path is what the user calls a file of the benchmark.
func (b bench) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

func (b bench) file(name string) (artifact.File, error) {
	if b.dir != "" {
		return artifact.FromDisk(name, b.path(name))
	}
	data, err := fs.ReadFile(b.files, name)
	return artifact.FromBytes(name, data), err
}

// find returns the files at or below root that have one of the extensions. A root that is absent has none.
func (b bench) find(root string, extensions ...string) ([]artifact.File, error) {
	var files []artifact.File
	err := fs.WalkDir(b.files, root, func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case name == root && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fault.Path(b.path(name), err)
		case strings.HasPrefix(base, ".") || input.Stray(base):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			file, err := b.file(name)
			files = append(files, file)
			return err
		}
		return nil
	})
	return files, err
}

func (b bench) sources() ([]graph.Source, error) {
	yaml := []string{".yaml", ".yml"}
	var sources []graph.Source
	for _, source := range []struct {
		name, root string
		extensions []string
	}{
		{"targets", "targets", yaml},
		{"probes", "probes", yaml},
		{"categories", "categories.yaml", yaml},
		{"cassettes", "cassettes", []string{".json"}},
	} {
		files, err := b.find(source.root, source.extensions...)
		if err != nil {
			return nil, err
		}
		sources = append(sources, graph.Source{Name: source.name, Files: files})
	}
	return sources, nil
}

// selection turns the value of --targets into ids. None means all.
func (b bench) selection(targets string) ([]string, error) {
	switch targets {
	case "all":
		return nil, nil
	case "subset":
		return b.subset()
	}
	var ids []string
	for id := range strings.SplitSeq(targets, ",") {
		if id = strings.TrimSpace(id); id != "" {
			ids = append(ids, id)
		}
	}
	if ids == nil {
		return nil, errors.New("--targets is all, subset, or ids with commas between them")
	}
	return ids, nil
}

func (b bench) subset() ([]string, error) {
	const name = "baseline.json"
	var baseline struct {
		Subset []string `json:"subset"`
	}
	data, err := fs.ReadFile(b.files, name)
	if err != nil {
		return nil, fault.At(b.path(name), 0, "%s; --targets subset means the subset list in this file", fault.Path(name, err).Cause)
	}
	if err := input.DecodeJSON(b.path(name), bytes.NewReader(data), &baseline); err != nil {
		return nil, err
	}
	if len(baseline.Subset) == 0 {
		return nil, fault.At(b.path(name), 0, "it has no subset list, which is what --targets subset means")
	}
	return baseline.Subset, nil
}
