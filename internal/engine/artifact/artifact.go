// Package artifact is what flows along a graph's edges: named bytes with a known digest.
package artifact

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

// File is a user's file or a stage's output.
type File struct {
	Name   string // relative, with slashes
	Digest digest.Digest
	Size   int64
	Path   string // what messages call it; empty for a stage's output

	// Open returns bytes that have the digest, or an error.
	Open func() (Content, error)

	Memo *Memo // may hold a table's rows, so that it need not be opened
}

// Content is an open file.
type Content interface {
	io.ReadSeekCloser
	io.ReaderAt
	Size() int64
}

// SmallSize is the size up to which a file is held in memory while it is read.
const SmallSize = 1 << 20

// ErrChanged means that a file no longer has the expected digest.
var ErrChanged = errors.New("changed while assay was running; run again")

// FromDisk hashes the file at path.
func FromDisk(name, path string) (File, error) {
	sum, size, err := Hash(path)
	if err != nil {
		return File{}, fault.Path(path, err)
	}
	return File{Name: name, Digest: sum, Size: size, Path: path, Open: func() (Content, error) {
		content, err := OpenVerified(path, sum, 0, size)
		if err != nil {
			return nil, fault.Path(path, err)
		}
		return content, nil
	}}, nil
}

// FromBytes wraps data, which must not change afterwards.
func FromBytes(name string, data []byte) File {
	return File{Name: name, Digest: digest.Of(data), Size: int64(len(data)), Open: func() (Content, error) {
		return inMemory{bytes.NewReader(data)}, nil
	}}
}

// FromFS returns the files of fsys that keep accepts, at any depth, sorted. It is for embedded files.
func FromFS(fsys fs.FS, keep func(name string) bool) ([]File, error) {
	var files []File
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !keep(name) {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files = append(files, FromBytes(name, data))
		return err
	})
	return files, err
}

// FromDir returns the files below dir that keep accepts, at any depth, sorted, named relative to dir.
func FromDir(dir string, keep func(name string) bool) ([]File, error) {
	var files []File
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err != nil {
			return fault.Path(path, err)
		}
		if entry.IsDir() || !keep(name) {
			return nil
		}
		file, err := FromDisk(name, path)
		files = append(files, file)
		return err
	})
	return files, err
}

// Bytes reads the whole file.
func (f File) Bytes() ([]byte, error) {
	content, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, content.Size())
	_, err = io.ReadFull(content, data)
	return data, err
}

// CopyTo writes the file to w.
func (f File) CopyTo(w io.Writer) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}

// Hash returns the digest and the size of the file at path.
func Hash(path string) (digest.Digest, int64, error) {
	file, err := open(path)
	if err != nil {
		return digest.Digest{}, 0, err
	}
	defer file.Close()
	return hash(file)
}

// open does not wait for a writer if the file is a named pipe, as os.Open would for ever.
func open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Without this pool a warm evaluate costs 15% more.
var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func hash(r io.Reader) (digest.Digest, int64, error) {
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	sum := sha256.New()
	// The wrapper hides os.File's WriteTo, which would allocate a buffer of its own.
	size, err := io.CopyBuffer(sum, struct{ io.Reader }{r}, buffer[:])
	return digest.Digest(sum.Sum(nil)), size, err
}

// OpenVerified opens size bytes of path from offset, and returns ErrChanged unless they have the digest.
func OpenVerified(path string, want digest.Digest, offset, size int64) (Content, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	if size <= SmallSize {
		defer file.Close()
		data := make([]byte, size)
		n, err := file.ReadAt(data, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if digest.Of(data[:n]) != want {
			return nil, ErrChanged
		}
		return inMemory{bytes.NewReader(data)}, nil
	}
	got, _, err := hash(io.NewSectionReader(file, offset, size))
	if err == nil && got != want {
		err = ErrChanged
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return onDisk{io.NewSectionReader(file, offset, size), file}, nil
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

type onDisk struct {
	*io.SectionReader
	io.Closer
}

// Parse opens the file and hands it, with its name, to a parser.
func Parse[T any](f File, parse func(name string, r io.Reader) (T, error)) (result T, err error) {
	content, err := f.Open()
	if err != nil {
		return result, err
	}
	defer content.Close()
	return parse(f.Name, content)
}

// InWalkOrder orders files as FromDir lists them, so that the same files give the same key however they were found.
func InWalkOrder(a, b File) int {
	return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/"))
}
