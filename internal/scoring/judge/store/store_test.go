package store

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"assay/internal/sys/digest"
	"assay/schema"
)

var (
	someJudge = schema.ModelJudge{Provider: "openai", Endpoint: "http://a", Model: "m", Temperature: 0.3, Strategy: "listwise", PromptVersion: 1}
	entries   = []digest.Digest{text(-1), text(-2)}
)

func text(n int) digest.Digest { return digest.OfStrings(strconv.Itoa(n)) }

func open(t testing.TB, root string) *Store {
	t.Helper()
	store, err := Open(root, someJudge)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func add(t testing.TB, store *Store, finding int, revision int64, reason string) {
	if err := store.Add(Reply{text(finding), 1, revision, entries, []Match{{1, reason}}}); err != nil {
		t.Error(err)
	}
}

func TestWritersNeedNoLock(t *testing.T) {
	root := t.TempDir()
	stores := []*Store{open(t, root), open(t, root), open(t, root)}
	var wg sync.WaitGroup
	for i := range 30 {
		wg.Go(func() { add(t, stores[i%3], i, 0, "a\nb") })
	}
	wg.Wait()
	store := open(t, root)
	want := map[digest.Digest]Answer{entries[0]: {}, entries[1]: {IsMatch: true, Reason: "a\nb"}}
	for i := range 30 {
		if got := store.Lookup(text(i), 1); !maps.Equal(got, want) || len(store.Lookup(text(i), 2)) != 0 {
			t.Errorf("finding %d: %v", i, got)
		}
	}
}

func TestHighestRevisionCountsThenTheFirst(t *testing.T) {
	root := t.TempDir()
	store := open(t, root)
	for i, revision := range []int64{0, 2, 2, 1} {
		add(t, store, 0, revision, strconv.Itoa(i))
	}
	if got := open(t, root).Lookup(text(0), 1)[entries[1]]; got != (Answer{true, "1", 2}) {
		t.Error(got)
	}
}

func TestAFileCutAnywhereGivesWholeAnswersOrNone(t *testing.T) {
	root := t.TempDir()
	store := open(t, root)
	add(t, store, 0, 0, "first")
	add(t, store, 1, 0, "second")
	data, err := os.ReadFile(store.file.Name())
	if err != nil {
		t.Fatal(err)
	}
	for size := len(data); size >= 0; size-- {
		if err := os.Truncate(store.file.Name(), int64(size)); err != nil {
			t.Fatal(err)
		}
		cut := open(t, root)
		for i, reason := range []string{"first", "second"} {
			got := cut.Lookup(text(i), 1)
			whole := bytes.Contains(data[:size], []byte(reason+`"}]}`))
			if whole && got[entries[1]].Reason != reason || !whole && len(got) != 0 {
				t.Fatalf("at %d bytes: %v", size, got)
			}
		}
	}
}

func TestLaterFormatIsRefused(t *testing.T) {
	root := t.TempDir()
	store := open(t, root)
	add(t, store, 0, 0, "")
	if err := os.WriteFile(filepath.Join(store.dir, "new.jsonl"), []byte(`{"judge":7,"assay_verdicts":2}`), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(root, someJudge); err == nil || !strings.Contains(err.Error(), "new.jsonl:1: format 2") {
		t.Error(err)
	}
}

func TestAFailedWriteStopsTheStore(t *testing.T) {
	store := open(t, t.TempDir())
	add(t, store, 0, 0, "")
	_ = store.file.Close()
	if err := store.Add(Reply{Entries: entries}); err == nil || store.Prepare() == nil || !strings.Contains(err.Error(), "ASSAY_VERDICTS") {
		t.Error(err)
	}
}

// BenchmarkOpen loads 100,000 listwise replies of 60 entries each, and looks up 100 findings.
func BenchmarkOpen(b *testing.B) {
	root := b.TempDir()
	store := open(b, root)
	if err := store.Prepare(); err != nil {
		b.Fatal(err)
	}
	reply := Reply{Replicate: 1, Matches: []Match{{7, strings.Repeat("reason ", 15)}}}
	for i := range 60 {
		reply.Entries = append(reply.Entries, text(-i))
	}
	for i := range 100_000 {
		reply.Finding = text(i)
		if err := store.append(reply); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		loaded, err := Open(root, someJudge)
		if err != nil {
			b.Fatal(err)
		}
		for i := range 100 {
			if len(loaded.Lookup(text(i), 1)) != 60 {
				b.Fatal("answers are missing")
			}
		}
	}
}
