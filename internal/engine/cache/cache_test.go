package cache

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

// store records an action whose outputs hold the texts, and are named a, b and so on.
func store(t *testing.T, c *Cache, recipe string, texts ...string) Action {
	t.Helper()
	batch := c.NewBatch()
	for i, text := range texts {
		err := batch.Put(string(rune('a'+i)), func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	outputs, err := batch.Commit()
	action := Action{Recipe: []string{recipe}, Outputs: outputs}
	if err != nil || c.Record(action) != nil {
		t.Fatal("cannot store: ", err)
	}
	return action
}

func TestOutputsOfAnySizeComeBack(t *testing.T) {
	c := &Cache{t.TempDir()}
	texts := []string{"small", "", strings.Repeat("x", sharedSize), strings.Repeat("y", sharedSize+1), strings.Repeat("z", 2<<20)}
	action, found := c.Lookup(KeyOf(store(t, c, "r", texts...).Recipe))
	if !found || len(action.Outputs) != len(texts) {
		t.Fatalf("found %v with %d outputs", found, len(action.Outputs))
	}
	for i, out := range action.Outputs {
		content, err := c.Open(out)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(content); content.Close() != nil || string(got) != texts[i] {
			t.Errorf("output %s has other bytes", out.Name)
		}
	}
}

func TestDamageIsAMiss(t *testing.T) {
	c := &Cache{t.TempDir()}
	action := store(t, c, "r", "text")
	key, blob := KeyOf(action.Recipe), c.path(blobs, action.Outputs[0].Blob.String())
	for _, file := range []string{blob, c.path(actions, key.String())} {
		if err := os.WriteFile(file, []byte("test"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if _, found := c.Lookup(key); found {
		t.Error("a damaged action was found")
	}
	if _, err := c.Open(action.Outputs[0]); err == nil {
		t.Error("a damaged blob opened")
	}
	if _, err := os.Stat(blob); err == nil {
		t.Error("the damaged blob is still there")
	}
}

func TestCollectKeepsTheNewestThatFit(t *testing.T) {
	c := &Cache{t.TempDir()}
	older, newer := KeyOf(store(t, c, "older", "12345").Recipe), KeyOf(store(t, c, "newer", "67890").Recipe)
	if err := os.Chtimes(c.path(actions, older.String()), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
	kept, removed, err := c.Collect(time.Time{}, 5)
	if _, found := c.Lookup(newer); err != nil || !found || kept.Files != 2 || removed.Files != 2 {
		t.Errorf("newer found: %v, kept %v, removed %v, %v", found, kept, removed, err)
	}
}
