package store

import (
	"os"
	"path/filepath"

	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
)

// Drafts keeps the paid parts of a job that is not finished, a file for each.
type Drafts struct{ dir string }

// OpenDrafts returns the drafts in the folder root. Their folder's name holds the format's version.
func OpenDrafts(root string) Drafts { return Drafts{filepath.Join(root, "drafts-1")} }

// Get returns a draft, if there is one.
func (d Drafts) Get(key digest.Digest) ([]byte, bool) {
	data, err := os.ReadFile(d.path(key))
	return data, err == nil
}

// Put returns once the draft is on disk.
func (d Drafts) Put(key digest.Digest, data []byte) error {
	return atomicfile.WriteDurable(d.path(key), data)
}

// Drop forgets a draft.
func (d Drafts) Drop(key digest.Digest) { _ = os.Remove(d.path(key)) }

func (d Drafts) path(key digest.Digest) string { return filepath.Join(d.dir, key.String()) }
