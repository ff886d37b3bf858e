// Package userfile is the one way to write a file that the user named. A link stays a link, the mode
// and the owner stay, and a write that fails or is interrupted leaves the old content.
package userfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
)

// Write replaces the file's content, and returns once that is on disk.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that fill produces. An error of fill is returned as it is.
func Stream(path string, fill func(io.Writer) error) error {
	old, _ := os.Stat(path)
	if isDevice(old) {
		return inPlace(path, fill)
	}
	temp, target, err := begin(path, old)
	if err != nil {
		return err
	}
	defer temp.Discard()
	if err := fill(temp); err != nil {
		return named(path, temp, err)
	}
	if old != nil && hasOtherNames(old) {
		// A rename would part the file from its hard links.
		return inPlace(path, func(w io.Writer) error { return copyFile(w, temp.Name()) })
	}
	if err = temp.Sync(); err == nil {
		err = temp.Commit(target)
	}
	atomicfile.SyncDir(filepath.Dir(target))
	return named(path, temp, err)
}

// Check returns the error that Write would, as far as that can be told beforehand. It makes the file's folder.
func Check(path string) error {
	old, _ := os.Stat(path)
	if isDevice(old) {
		return nil
	}
	temp, _, err := begin(path, old)
	if err == nil {
		temp.Discard()
	}
	return err
}

// isDevice is true of a pipe or a terminal, such as /dev/stdout, which cannot be replaced.
func isDevice(info fs.FileInfo) bool { return info != nil && !info.IsDir() && !info.Mode().IsRegular() }

// begin returns an empty file that can take the place of target, the file that path leads to.
func begin(path string, old fs.FileInfo) (temp atomicfile.File, target string, err error) {
	if old != nil {
		if old.Mode().Perm()&0o222 == 0 {
			return temp, "", fault.At(path, 0, "is read-only, so it is left as it is")
		}
		// A rename asks only the folder's leave, and the file's counts too.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return temp, "", fault.Path(path, err)
		}
		_ = file.Close()
	}
	if target, err = followLinks(path); err == nil {
		temp, err = atomicfile.Create(filepath.Dir(target))
	}
	if err != nil {
		return temp, "", fault.Path(path, err)
	}
	if old != nil {
		// Some file systems have neither, and only root can give a file away.
		keepOwner(temp.File, old)
		_ = temp.Chmod(old.Mode())
	}
	return temp, target, nil
}

// followLinks also follows a link to a file that is not there yet.
func followLinks(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, name := filepath.Split(path)
	if real, err := filepath.EvalSymlinks(dir + "."); err == nil {
		path = filepath.Join(real, name)
	}
	next, _ := os.Readlink(path)
	switch {
	case next == "":
		return path, nil
	case filepath.IsAbs(next):
		return followLinks(next)
	}
	return followLinks(filepath.Dir(path) + string(filepath.Separator) + next)
}

func inPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return fault.Path(path, err)
	}
	err = fill(file)
	_ = file.Sync() // a pipe cannot
	return errors.Join(err, file.Close())
}

func copyFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// named puts the user's name for the file in place of the temporary one.
func named(path string, temp atomicfile.File, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp.Name() {
		return fault.Path(path, err)
	}
	return err
}
