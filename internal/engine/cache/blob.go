package cache

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"assay/internal/engine/artifact"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
)

// Output is a named file of an action, and where its bytes are.
//
// Making a file costs more than hashing many, so an action's small outputs share one blob.
// A large output is a blob of its own.
type Output struct {
	Name   string        `json:"name"`
	Digest digest.Digest `json:"digest"`
	Size   int64         `json:"size"`
	Blob   digest.Digest `json:"blob"`
	Offset int64         `json:"offset"`
}

// Open returns an output's verified bytes. It deletes a damaged blob, so that it is stored anew.
func (c *Cache) Open(out Output) (artifact.Content, error) {
	path := c.path(blobs, out.Blob.String())
	content, err := artifact.OpenVerified(path, out.Digest, out.Offset, out.Size)
	if errors.Is(err, artifact.ErrChanged) {
		_ = os.Remove(path)
	}
	return content, err
}

// Batch stores the outputs of one action. It is safe for concurrent use.
type Batch struct {
	cache   *Cache
	mu      sync.Mutex
	outputs []Output
	small   map[string][][]byte // by name, until Commit
	held    atomic.Int64        // the bytes in small
}

// NewBatch starts one.
func (c *Cache) NewBatch() *Batch { return &Batch{cache: c, small: map[string][][]byte{}} }

// Put adds what fill writes.
func (b *Batch) Put(name string, fill func(io.Writer) error) error {
	w := &outputWriter{cache: b.cache, sum: sha256.New(), room: sharedSize}
	if b.held.Load() > mostShared {
		w.room = 0
	}
	err := fill(w)
	out := Output{Name: name, Digest: digest.Digest(w.sum.Sum(nil)), Size: w.size}
	if w.spill != nil {
		if err == nil {
			err = b.cache.writeError(w.spill.Flush())
		}
		if err != nil {
			w.file.Discard()
			return err
		}
		out.Blob = out.Digest
		err = b.cache.writeError(w.file.Commit(b.cache.path(blobs, out.Blob.String())))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if w.spill == nil {
		b.small[name] = w.head
		b.held.Add(w.size)
	}
	b.outputs = append(b.outputs, out)
	return err
}

// Commit stores the small outputs, and returns all of them by name.
func (b *Batch) Commit() ([]Output, error) {
	slices.SortFunc(b.outputs, func(x, y Output) int { return cmp.Compare(x.Name, y.Name) })
	if len(b.small) == 0 {
		return b.outputs, nil
	}
	// In order of name, so that a rebuilt blob has the same bytes.
	var pieces [][]byte
	var small []*Output
	var offset int64
	for i := range b.outputs {
		if out := &b.outputs[i]; out.Blob == (digest.Digest{}) {
			out.Offset, offset = offset, offset+out.Size
			pieces, small = append(pieces, b.small[out.Name]...), append(small, out)
		}
	}
	shared := bytes.Join(pieces, nil)
	sum := digest.Of(shared)
	for _, out := range small {
		out.Blob = sum
	}
	return b.outputs, b.cache.writeError(atomicfile.Write(b.cache.path(blobs, sum.String()), shared))
}

// sharedSize is the largest output that shares a blob.
const sharedSize = 256 << 10

// mostShared bounds a shared blob, which is put together in memory. Past it, every output is a blob of its own.
const mostShared = 16 << 20

// outputWriter holds an output in memory until it proves large.
type outputWriter struct {
	cache *Cache
	sum   hash.Hash
	size  int64
	room  int64
	head  [][]byte // as it was written
	file  atomicfile.File
	spill *bufio.Writer // to file
}

func (w *outputWriter) Write(p []byte) (int, error) {
	w.sum.Write(p)
	if w.size += int64(len(p)); w.size <= w.room {
		w.head = append(w.head, bytes.Clone(p))
		return len(p), nil
	}
	if w.spill == nil {
		file, err := atomicfile.Create(filepath.Join(w.cache.Dir, blobs))
		if err != nil {
			return 0, w.cache.writeError(err)
		}
		w.file, w.spill = file, bufio.NewWriterSize(file, 64<<10)
		_, _ = w.spill.Write(bytes.Join(w.head, nil)) // the next write repeats an error
	}
	n, err := w.spill.Write(p)
	return n, w.cache.writeError(err)
}
