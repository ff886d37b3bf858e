package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/artifact"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/internal/sys/version"
	"assay/schema"
)

// Output is one command's share of a folder.
type Output struct {
	Dir      string
	Command  string
	Files    []artifact.File
	Inputs   map[string]digest.Digest
	Settings map[string]string

	// Extends has the files that this output adds to, as they were read; the zero digest for one
	// that was not there. If another process has changed one since, Write returns ErrOvertaken.
	Extends map[string]digest.Digest

	schema.Provenance // if not set, the folder keeps what it has
}

// ErrOvertaken means that nothing was written, because a file in Extends has changed.
var ErrOvertaken = errors.New("another process has written to the folder meanwhile")

// Guard protects files that cannot be rebuilt. Its error stops Write before anything has changed.
type Guard interface {
	MayWrite(dir string) error

	// MayReplace is asked about each listed file that is to be overwritten or removed.
	MayReplace(dir, name string, written digest.Digest) error
}

// Write brings the folder up to date. If it is already, Write writes nothing, not even a lock.
//
// It also removes what other commands made from files that change now.
func Write(ctx context.Context, out Output, guard Guard) error {
	// Another process may be half way, so only what is seen under the lock can be an error.
	if c, err := out.compare(); err == nil && c.none() {
		return nil
	}
	if err := guard.MayWrite(out.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(out.Dir, 0o777); err != nil {
		return fault.Path(out.Dir, err)
	}
	unlock, err := atomicfile.Lock(ctx, out.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	for name, read := range out.Extends {
		if now, _, err := artifact.Hash(filepath.Join(out.Dir, filepath.FromSlash(name))); err == nil && now != read {
			return ErrOvertaken
		}
	}
	c, err := out.compare()
	if err != nil || c.none() {
		return err
	}
	if err := c.ask(guard, out.Dir); err != nil {
		return err
	}
	if err := c.apply(ctx, out.Dir, out.Command); err != nil {
		return err
	}
	return addToBatch(out.Dir, out.Files)
}

// change is what it takes to bring a folder up to date.
type change struct {
	before, after Manifest
	write         []artifact.File
	remove        []string
}

func (c change) none() bool {
	return c.write == nil && c.remove == nil && c.before.equal(c.after)
}

// ask returns the guard's first objection to a file that the change would destroy.
func (c change) ask(guard Guard, dir string) error {
	doomed := slices.Clone(c.remove)
	for _, file := range c.write {
		doomed = append(doomed, file.Name)
	}
	slices.Sort(doomed)
	for _, command := range c.before.Commands {
		for _, name := range doomed {
			// An unfinished command's files may be the old or the new.
			if written, listed := command.Files[name]; listed && !command.Unfinished {
				if err := guard.MayReplace(dir, name, written); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (out Output) compare() (change, error) {
	before, err := Peek(out.Dir)
	if err != nil {
		return change{}, err
	}
	files := map[string]digest.Digest{}
	for _, file := range out.Files {
		if _, twice := files[file.Name]; twice || Reserved(file.Name) || !filepath.IsLocal(filepath.FromSlash(file.Name)) {
			return change{}, fmt.Errorf("cannot publish %q: the name is reserved, invalid or used twice", file.Name)
		}
		files[file.Name] = file.Digest
	}
	c := change{before: before, after: out.manifest(before, files)}

	listed, wanted := before.listed(), c.after.listed()
	for name := range listed {
		if !wanted[name] {
			c.remove = append(c.remove, name)
		}
	}
	for _, file := range append(slices.Clone(out.Files), artifact.FromBytes(ViewsName, views(slices.Sorted(maps.Keys(wanted))))) {
		target := filepath.Join(out.Dir, filepath.FromSlash(file.Name))
		sum, _, err := artifact.Hash(target)
		switch {
		case err == nil && sum == file.Digest:
		case listed[file.Name] || errors.Is(err, fs.ErrNotExist) || file.Name == ViewsName && isOurViews(target):
			c.write = append(c.write, file)
		case err != nil:
			return c, fault.Path(target, err)
		default:
			return c, inTheWay(target)
		}
	}
	return c, nil
}

func inTheWay(file string) error {
	return fault.At(file, 0, "is in the way, and assay did not write it; move it or choose another folder with -o")
}

// manifest returns what the manifest will be once files are written.
func (out Output) manifest(before Manifest, files map[string]digest.Digest) Manifest {
	after := Manifest{
		Program: programName, Version: version.Version, Format: format, State: stateDone,
		Provenance: cmp.Or(out.Provenance, before.Provenance),
		Commands:   map[string]Command{out.Command: {Settings: out.Settings, Inputs: out.Inputs, Files: files}},
	}
	for name, other := range before.Commands {
		if name == out.Command || other.stale(files) {
			continue
		}
		other.Files = maps.Clone(other.Files)
		maps.DeleteFunc(other.Files, func(file string, _ digest.Digest) bool {
			_, takenOver := files[file]
			return takenOver
		})
		if after.Commands[name] = other; other.Unfinished {
			after.State = stateWriting
		}
	}
	return after
}

// stale reports whether the command derives from files, and read another version of one or did not finish.
func (c Command) stale(files map[string]digest.Digest) bool {
	for name, read := range c.Inputs {
		if now, ok := files[name]; ok && (now != read || c.Unfinished) {
			return true
		}
	}
	return false
}

func (m Manifest) listed() map[string]bool {
	listed := map[string]bool{}
	for _, command := range m.Commands {
		for name := range command.Files {
			listed[name] = true
		}
	}
	return listed
}

// apply makes the change. Meanwhile the manifest lists the old files and the new, so that
// whenever the process dies, the next run knows every file as its own.
func (c change) apply(ctx context.Context, dir, command string) error {
	if c.before.State != stateDone {
		removeTemporaries(dir, c.before)
	}
	own := c.after.Commands[command]
	own.Unfinished, own.Files = true, maps.Clone(own.Files)
	for _, name := range c.remove {
		own.Files[name] = digest.Digest{}
	}
	during := c.after
	during.State, during.Commands = stateWriting, maps.Clone(c.after.Commands)
	during.Commands[command] = own
	manifest := filepath.Join(dir, ManifestName)
	if err := atomicfile.Write(manifest, during.encode()); err != nil {
		return err
	}
	// Removal comes first: a new file may take the place of an old folder, or differ from an old file only in case.
	for _, name := range c.remove {
		if err := remove(dir, name); err != nil {
			return err
		}
	}
	for _, file := range c.write {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := atomicfile.Stream(filepath.Join(dir, filepath.FromSlash(file.Name)), file.CopyTo); err != nil {
			return err
		}
	}
	return atomicfile.Write(manifest, c.after.encode())
}

// remove deletes a file, and the folders that this leaves empty.
func remove(dir, name string) error {
	err := os.Remove(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeEmptyParents(dir, name)
	return nil
}

func removeEmptyParents(dir, name string) {
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		folder := filepath.Join(dir, filepath.FromSlash(parent))
		if info, err := os.Lstat(folder); err == nil && (!info.IsDir() || os.Remove(folder) != nil) {
			return
		}
	}
}

// removeTemporaries deletes the half-written files of a process that died.
func removeTemporaries(dir string, m Manifest) {
	folders := map[string]bool{".": true}
	for name := range m.listed() {
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(dir, filepath.FromSlash(folder)))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
				_ = remove(dir, path.Join(folder, entry.Name()))
			}
		}
	}
}

// Outdated counts the files that dir lacks, or holds with other content.
func Outdated(dir string, files []artifact.File) (n int) {
	for _, file := range files {
		if sum, _, err := artifact.Hash(filepath.Join(dir, filepath.FromSlash(file.Name))); err != nil || sum != file.Digest {
			n++
		}
	}
	return n
}
