// Package cache keeps stages' results in two stores: blobs, named by the SHA-256 of their bytes,
// and actions, which map the key of a computation to its blobs.
//
// Every file is renamed into place, blobs before their action, and checked when read. Damage
// is a miss. So processes and machines can share a cache with no lock, and nothing is synced.
package cache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"assay/internal/sys/atomicfile"
	"assay/internal/sys/digest"
)

// Cache is a folder, which is made at the first write.
type Cache struct{ Dir string }

// The stores' folders carry the format's version, so that another format lives beside this one.
const (
	blobs   = "blobs-v1"
	actions = "actions-v1"
)

// At returns the cache in dir or, if that is empty, the one in the user's cache folder.
func At(dir string) (*Cache, error) {
	if dir != "" {
		return &Cache{dir}, nil
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("no place for the cache, set ASSAY_CACHE: %w", err)
	}
	return &Cache{filepath.Join(base, "assay")}, nil
}

// Key names a computation, as a digest names its result.
type Key digest.Digest

func (k Key) String() string { return digest.Digest(k).String() }

// Action is a finished computation.
type Action struct {
	Stage   string   `json:"stage"`
	Recipe  []string `json:"recipe"` // all that fed the key, for people to read
	Outputs []Output `json:"outputs"`
}

// KeyOf returns the key of a recipe.
func KeyOf(recipe []string) Key { return Key(digest.OfStrings(recipe...)) }

// Lookup returns the action stored under key. Its blobs are not checked until they are read.
func (c *Cache) Lookup(key Key) (Action, bool) {
	return readAction(c.path(actions, key.String()))
}

// Record stores an action whose blobs are stored.
func (c *Cache) Record(action Action) error {
	body, err := json.Marshal(action)
	if err != nil {
		return err
	}
	file := fmt.Appendf(nil, "%s\n%s", digest.Of(body), body)
	return c.writeError(atomicfile.Write(c.path(actions, KeyOf(action.Recipe).String()), file))
}

func readAction(path string) (action Action, ok bool) {
	data, _ := os.ReadFile(path) // what cannot be read is a miss
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	ok = string(sum) == digest.Of(body).String() && json.Unmarshal(body, &action) == nil &&
		KeyOf(action.Recipe).String() == filepath.Base(path)
	return action, ok
}

func (c *Cache) path(store, hex string) string { return filepath.Join(c.Dir, store, hex[:1], hex) }

func (c *Cache) writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to the cache (ASSAY_CACHE moves it, `assay cache gc` frees space): %w", err)
}
