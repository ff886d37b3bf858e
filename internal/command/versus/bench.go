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
	"assay/internal/versus/cassette"
)

// bench is the folder of a benchmark, or the embedded example where dir is empty.
type bench struct {
	dir     string
	files   fs.FS
	targets string // the folder that holds them
}

// ziranTargets is ZIRAN's name for the folder of targets.
const ziranTargets = "agents"

func openBench(dir string) (bench, error) {
	if dir == "" {
		files, err := fs.Sub(assay.Versus, "examples/versus")
		return bench{files: files, targets: "targets"}, err
	}
	if _, err := os.Stat(dir); err != nil {
		return bench{}, fault.Path(dir, err)
	}
	for _, targets := range []string{"targets", ziranTargets} {
		if info, err := os.Stat(filepath.Join(dir, targets)); err == nil && info.IsDir() {
			return bench{dir, os.DirFS(dir), targets}, nil
		}
	}
	return bench{}, fault.At(dir, 0, "expected a folder that holds targets/, or ZIRAN's agents/")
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

// list returns the names of the files at or below root. A root that is absent has none.
func (b bench) list(root string) ([]string, error) {
	var names []string
	err := fs.WalkDir(b.files, root, func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case name == root && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fault.Path(b.path(name), err)
		case strings.HasPrefix(base, ".") || input.Stray(base):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type() == fs.ModeSymlink: // a walk follows a link only at its root
			linked, err := b.list(name)
			if _, broken := fs.Stat(b.files, name); broken != nil {
				linked = []string{name}
			}
			names = append(names, linked...)
			return err
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}
func isJSON(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

var cassetteFolders = []string{"cassettes", cassette.ZIRANFolder}

// find returns the wanted files at or below the roots.
func (b bench) find(wanted func(name string) bool, roots ...string) ([]artifact.File, error) {
	var files []artifact.File
	for _, root := range roots {
		names, err := b.list(root)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !wanted(name) {
				continue
			}
			file, err := b.file(name)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

func (b bench) sources() ([]graph.Source, error) {
	var sources []graph.Source
	for _, source := range []struct {
		name   string
		roots  []string
		wanted func(string) bool
	}{
		{"targets", []string{b.targets}, isYAML},
		{"probes", []string{"probes"}, isYAML},
		{"categories", []string{"categories.yaml"}, isYAML},
		{"cassettes", cassetteFolders, isJSON},
	} {
		files, err := b.find(source.wanted, source.roots...)
		if err != nil {
			return nil, err
		}
		sources = append(sources, graph.Source{Name: source.name, Files: files})
	}
	return sources, nil
}

// warnOfUnread names the files that no stage is given, though they lie where results or targets do.
func (b bench) warnOfUnread(warn func(format string, args ...any)) {
	for _, root := range cassetteFolders {
		names, _ := b.list(root) // sources has the error
		for _, name := range slices.DeleteFunc(names, isJSON) {
			warn("%s: not read: a cassette is a .json file, and a tool's own report belongs in reports/TOOL/", b.path(name))
		}
	}
	if names, _ := b.list(ziranTargets); b.targets != ziranTargets && slices.ContainsFunc(names, isYAML) {
		warn("%s: not read, since there is targets/", b.path(ziranTargets))
	}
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
