// Package publish copies results from the cache into a user's folder, and keeps the manifest
// that says which files there are assay's. It never touches a file that the manifest does not list.
package publish

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// ManifestName is the file that lists what assay wrote in a folder.
const ManifestName = "manifest.json"

const (
	programName = "assay"
	format      = 1

	stateWriting = "writing"
	stateDone    = "done"
)

// Manifest describes an output folder. It holds no time and no absolute path.
type Manifest struct {
	Program string `json:"program"`
	Version string `json:"version"`
	Format  int    `json:"format"`
	State   string `json:"state"`
	schema.Provenance
	Commands map[string]Command `json:"commands"`
}

// Command is what one command read and wrote.
type Command struct {
	Settings map[string]string        `json:"settings,omitempty"` // what a rerun must repeat
	Inputs   map[string]digest.Digest `json:"inputs"`
	Files    map[string]digest.Digest `json:"files"`

	Unfinished bool `json:"unfinished,omitzero"` // it is writing, or died while it was
}

// Reserved reports whether name is a file that publishing itself keeps in an output folder.
func Reserved(name string) bool {
	return name == ManifestName || name == atomicfile.LockName || name == ViewsName
}

// Peek returns a folder's manifest in whatever state, or an empty one where there is none or dir is "".
func Peek(dir string) (Manifest, error) {
	if dir == "" {
		return Manifest{}, nil
	}
	file := filepath.Join(dir, ManifestName)
	var m Manifest
	data, err := os.ReadFile(file)
	switch damage := json.Unmarshal(data, &m); {
	case errors.Is(err, fs.ErrNotExist):
		return m, nil
	case err != nil:
		return m, fault.Path(file, err)
	case m.Program == programName && m.Format > format:
		return m, fault.At(file, 0, "format %d needs a newer assay", m.Format)
	case damage != nil || m.Program != programName:
		return m, fault.At(file, 0, "damaged, or not assay's; move the folder away or choose another with -o")
	}
	for _, command := range m.Commands {
		for name := range command.Files {
			if !filepath.IsLocal(filepath.FromSlash(name)) {
				return m, fault.At(file, 0, "lists %q, which is outside the folder", name)
			}
		}
	}
	return m, nil
}

// Exists reports whether the folder had a manifest.
func (m Manifest) Exists() bool { return m.Program != "" }

func (m Manifest) unfinished() string {
	for _, name := range slices.Sorted(maps.Keys(m.Commands)) {
		if m.Commands[name].Unfinished {
			return "`assay " + name + "`"
		}
	}
	return "a command"
}

func (m Manifest) equal(n Manifest) bool {
	return m.Version == n.Version && m.Format == n.Format && m.State == n.State && m.Provenance == n.Provenance &&
		maps.EqualFunc(m.Commands, n.Commands, func(a, b Command) bool {
			return a.Unfinished == b.Unfinished && maps.Equal(a.Settings, b.Settings) && maps.Equal(a.Inputs, b.Inputs) && maps.Equal(a.Files, b.Files)
		})
}

func (m Manifest) encode() []byte {
	var out bytes.Buffer
	_ = stage.EncodeJSON(&out, m) // strings and digests always encode
	return out.Bytes()
}

// ErrNotPublished means that a folder holds no results of assay, or none of the command asked for.
var ErrNotPublished = errors.New("no results of assay here")

// Open returns the manifest of a folder that is whole.
func Open(dir string) (Manifest, error) {
	m, err := Peek(dir)
	switch {
	case err != nil:
		return m, err
	case !m.Exists():
		return m, &fs.PathError{Op: "read", Path: dir, Err: ErrNotPublished}
	case m.State != stateDone:
		return m, fault.At(dir, 0, "half written: %s is under way or was interrupted; running it again repairs the folder", m.unfinished())
	}
	return m, nil
}

// Tables returns the tables that a command left in a whole folder, named like "problems.parquet".
// Opening one that was changed since is an error.
func Tables(dir, command string) ([]artifact.File, error) {
	m, err := Open(dir)
	if err != nil {
		return nil, err
	}
	published, ok := m.Commands[command]
	if !ok {
		return nil, &fs.PathError{Op: "read", Path: dir, Err: ErrNotPublished}
	}
	var files []artifact.File
	for name, sum := range published.Files {
		if path.Dir(name) != "tables" || path.Ext(name) != table.Ext {
			continue
		}
		file := filepath.Join(dir, filepath.FromSlash(name))
		changed := fault.At(file, 0, "changed or removed since `assay %s` wrote it; run that again", command)
		info, err := os.Stat(file)
		if err != nil {
			return nil, changed
		}
		files = append(files, artifact.File{Name: path.Base(name), Digest: sum, Size: info.Size(), Path: file,
			Open: func() (artifact.Content, error) {
				content, err := artifact.OpenVerified(file, sum, 0, info.Size())
				if err != nil {
					return nil, changed
				}
				return content, nil
			}})
	}
	slices.SortFunc(files, func(a, b artifact.File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// Owns reports whether dir bears a mark of assay's. The views tell even when the manifest was deleted.
func Owns(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ManifestName))
	return err == nil || isOurViews(filepath.Join(dir, ViewsName))
}

// IsOutput reports whether a command has published in dir.
func IsOutput(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ManifestName)); err != nil {
		return false
	}
	m, err := Peek(dir)
	return err == nil && m.Exists()
}
