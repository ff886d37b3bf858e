// Package atomicfile writes whole files only: a reader sees the old bytes or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// TempPrefix starts the name of a file that is still being written, or that a killed process left.
const TempPrefix = ".assay-tmp-"

// File is a temporary file that Commit renames into place.
type File struct{ *os.File }

// Create starts a file in dir, which it makes if need be. The user's umask decides who may read it.
func Create(dir string) (File, error) {
	name := filepath.Join(dir, TempPrefix+rand.Text())
	var file *os.File
	err := inDir(dir, func() (err error) {
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return File{file}, err
}

// Commit closes the file and renames it to path, on the same file system.
func (f File) Commit(path string) error {
	err := f.Close()
	if err == nil {
		// On Windows a rename over an open file fails for a moment, and this one tries again.
		err = inDir(filepath.Dir(path), func() error { return robustio.Rename(f.Name(), path) })
	}
	if err != nil {
		f.Discard()
	}
	return err
}

// Discard gives the file up.
func (f File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// inDir makes dir only after op has missed it, which spares the common case a system call.
func inDir(dir string, op func() error) error {
	if err := op(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return op()
}

// Stream replaces path with what fill writes. It does not sync: use it for what can be rebuilt.
func Stream(path string, fill func(io.Writer) error) error {
	return replace(path, func(file File) error { return fill(file) })
}

// Write is Stream for bytes at hand.
func Write(path string, data []byte) error {
	return replace(path, func(file File) error {
		_, err := file.Write(data)
		return err
	})
}

// WriteDurable is Write, and returns once the file is on disk. Use it for assay's own files that cannot be rebuilt.
func WriteDurable(path string, data []byte) error {
	err := replace(path, func(file File) error {
		if _, err := file.Write(data); err != nil {
			return err
		}
		return file.Sync()
	})
	if err == nil {
		SyncDir(filepath.Dir(path))
	}
	return err
}

// SyncDir puts a folder's entries on disk, where the system can: Windows and some network file systems cannot.
func SyncDir(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func replace(path string, fill func(File) error) error {
	file, err := Create(filepath.Dir(path))
	if err == nil {
		if err = fill(file); err == nil {
			return file.Commit(path)
		}
		file.Discard()
	}
	// The user knows the file by its final name.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && (file.File == nil || pathErr.Path == file.Name()) {
		return &fs.PathError{Op: "write", Path: path, Err: pathErr.Err}
	}
	return err
}
