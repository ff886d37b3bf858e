package cache

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/artifact"
	"assay/internal/sys/atomicfile"
)

// Entry is a stored action.
type Entry struct {
	Key     string    `json:"key"`
	Created time.Time `json:"created"`
	Action
}

// Tally counts files and their bytes.
type Tally struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (t *Tally) add(info fs.FileInfo) { t.Files, t.Bytes = t.Files+1, t.Bytes+info.Size() }

// List returns the readable actions, newest first.
func (c *Cache) List() ([]Entry, error) {
	entries := []Entry{}
	err := c.walk(actions, func(path string, info fs.FileInfo) error {
		if action, ok := readAction(path); ok {
			entries = append(entries, Entry{info.Name(), info.ModTime().UTC(), action})
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.Key, b.Key))
	})
	return entries, err
}

// Verify reads every file and deletes the damaged ones, which the next run rebuilds.
func (c *Cache) Verify() (sound, damaged Tally, err error) {
	return c.sweep(func(store, path string, info fs.FileInfo) bool {
		if strings.HasPrefix(info.Name(), atomicfile.TempPrefix) {
			return true
		}
		if store == actions {
			_, ok := readAction(path)
			return ok
		}
		sum, _, err := artifact.Hash(path)
		return err == nil && sum.String() == info.Name()
	})
}

// Collect keeps the newest actions made after cutoff whose blobs fit in maxBytes, and deletes
// the rest. It spares what a running process may be about to record, unless cutoff is later.
func (c *Cache) Collect(cutoff time.Time, maxBytes int64) (kept, removed Tally, err error) {
	entries, err := c.List()
	if err != nil {
		return kept, removed, err
	}
	keep := map[string]bool{} // by file name, for every listed action and its blobs
	var total int64
	for _, entry := range entries {
		for _, out := range entry.Outputs {
			if !keep[out.Blob.String()] {
				total += out.Size
			}
		}
		keep[entry.Key] = entry.Created.After(cutoff) && total <= maxBytes
		for _, out := range entry.Outputs {
			keep[out.Blob.String()] = keep[out.Blob.String()] || keep[entry.Key]
		}
	}
	const grace = time.Hour
	return c.sweep(func(_, _ string, info fs.FileInfo) bool {
		if wanted, listed := keep[info.Name()]; listed {
			return wanted
		}
		inUse := strings.HasPrefix(info.Name(), atomicfile.TempPrefix) || info.ModTime().After(cutoff)
		return inUse && time.Since(info.ModTime()) < grace
	})
}

// sweep deletes the files that keep rejects, actions before the blobs that they point to.
func (c *Cache) sweep(keep func(store, path string, info fs.FileInfo) bool) (kept, removed Tally, err error) {
	for _, store := range []string{actions, blobs} {
		err = errors.Join(err, c.walk(store, func(path string, info fs.FileInfo) error {
			if keep(store, path, info) {
				kept.add(info)
				return nil
			}
			removed.add(info)
			return os.Remove(path)
		}))
	}
	return kept, removed, err
}

// walk visits a store's files. Another process may delete any of them meanwhile.
func (c *Cache) walk(store string, visit func(path string, info fs.FileInfo) error) error {
	return filepath.WalkDir(filepath.Join(c.Dir, store), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				err = visit(path, info)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}
