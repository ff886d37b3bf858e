package cache

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"

	"assay/internal/artifact"
	"assay/internal/atomicfile"
	"assay/internal/digest"
)

// Open returns a blob's verified bytes. It deletes a damaged blob, so that Put stores it anew.
func (c *Cache) Open(blob Blob) (artifact.Content, error) {
	path := c.path(blobs, blob.Digest.String())
	content, err := artifact.OpenVerified(path, blob.Digest, blob.Size)
	if errors.Is(err, artifact.ErrChanged) {
		_ = os.Remove(path)
	}
	return content, err
}

// Put stores what fill writes.
func (c *Cache) Put(name string, fill func(io.Writer) error) (Blob, error) {
	w := &blobWriter{cache: c, sum: sha256.New()}
	err := fill(w)
	if err == nil {
		blob := Blob{name, digest.Digest(w.sum.Sum(nil)), w.size}
		if err = c.writeError(w.commit(c.path(blobs, blob.Digest.String()))); err == nil {
			return blob, nil
		}
	}
	if w.spill != nil {
		w.file.Discard()
	}
	return Blob{}, err
}

// blobWriter holds a small blob in memory, so that one which is stored already costs no write.
type blobWriter struct {
	cache *Cache
	sum   hash.Hash
	size  int64
	small []byte
	file  atomicfile.File
	spill *bufio.Writer // to file, once the blob is not small
}

func (w *blobWriter) Write(p []byte) (int, error) {
	w.sum.Write(p)
	w.size += int64(len(p))
	if w.size <= artifact.SmallSize {
		w.small = append(w.small, p...)
		return len(p), nil
	}
	if w.spill == nil {
		file, err := atomicfile.Create(filepath.Join(w.cache.Dir, blobs))
		if err != nil {
			return 0, w.cache.writeError(err)
		}
		w.file, w.spill = file, bufio.NewWriterSize(file, 256<<10)
		_, _ = w.spill.Write(w.small) // the next write repeats an error
	}
	n, err := w.spill.Write(p)
	return n, w.cache.writeError(err)
}

func (w *blobWriter) commit(path string) error {
	if w.spill != nil {
		if err := w.spill.Flush(); err != nil {
			return err
		}
		return w.file.Commit(path)
	}
	if info, err := os.Stat(path); err == nil && info.Size() == w.size {
		return nil
	}
	return atomicfile.Write(path, w.small)
}
