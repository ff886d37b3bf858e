package store

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
	if err == nil {
		_, err = store.Load()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func add(t testing.TB, store *Store, finding int, revision int64, reason string) {
	if err := store.Add(Reply{text(finding), 1, revision, entries, []Match{{1, reason}}, Serving{}}); err != nil {
		t.Error(err)
	}
}

func lookup(store *Store, finding, replicate int) map[digest.Digest]Answer {
	answers, _ := store.Lookup(text(finding), replicate)
	return answers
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
		if got := lookup(store, i, 1); !maps.Equal(got, want) || len(lookup(store, i, 2)) != 0 {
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
	if got := lookup(open(t, root), 0, 1)[entries[1]]; got != (Answer{true, "1", 2, Serving{}}) {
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
			got := lookup(cut, i, 1)
			whole := size >= bytes.Index(data, []byte(reason))+len(reason+`"}],"crc":"12345678"}`)
			if whole && got[entries[1]].Reason != reason || !whole && len(got) != 0 {
				t.Fatalf("at %d bytes: %v", size, got)
			}
		}
	}
}

func TestAChangedByteGivesTheRightAnswerOrNone(t *testing.T) {
	root := t.TempDir()
	store := open(t, root)
	add(t, store, 0, 1, "why")
	want := lookup(open(t, root), 0, 1)
	data, err := os.ReadFile(store.file.Name())
	if err != nil {
		t.Fatal(err)
	}
	for at := bytes.IndexByte(data, '\n') + 1; at < len(data)-1; at++ {
		changed := slices.Clone(data)
		changed[at] ^= 1
		if err := os.WriteFile(store.file.Name(), changed, 0o666); err != nil {
			t.Fatal(err)
		}
		again, _ := Open(root, someJudge)
		damaged, err := again.Load()
		if got := lookup(again, 0, 1); err != nil || !maps.Equal(got, want) && (len(got) > 0 || damaged == nil) {
			t.Fatalf("%s gives %v, %v, %v", changed, got, damaged, err)
		}
	}
}

func TestFingerprintFollowsWhatIsKnown(t *testing.T) {
	root := t.TempDir()
	of := func(store *Store) digest.Digest {
		fingerprint, err := store.Fingerprint()
		if err != nil {
			t.Fatal(err)
		}
		return fingerprint
	}
	mine, theirs := open(t, root), open(t, root)
	add(t, mine, 0, 0, "")
	if of(mine) != of(open(t, root)) || of(mine) == of(theirs) {
		t.Error("it does not follow a process's own answers")
	}
	if add(t, theirs, 1, 0, ""); of(mine) == of(open(t, root)) {
		t.Error("it stands for answers that were not read")
	}
}

func TestTableKeepsEveryQuestionsLatestAnswer(t *testing.T) {
	answer := func(model, entry string, revision int64, reason string) schema.Answer {
		return schema.Answer{ModelJudge: schema.ModelJudge{Model: model}, EntryDigest: entry, Revision: revision, Reason: reason}
	}
	var table Table
	for _, row := range []schema.Answer{
		answer("b", "1", 0, "new"), answer("b", "2", 0, "new"),
		answer("a", "1", 0, "old"), answer("b", "1", 0, "old"), answer("b", "2", 1, "old"),
	} {
		_ = table.AddRow(row)
	}
	got := slices.Collect(table.Rows())
	if want := []schema.Answer{answer("a", "1", 0, "old"), answer("b", "1", 0, "new"), answer("b", "2", 1, "old")}; !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
}

func TestLaterFormatIsRefused(t *testing.T) {
	root := t.TempDir()
	store := open(t, root)
	add(t, store, 0, 0, "")
	if err := os.WriteFile(filepath.Join(store.dir, "new.jsonl"), []byte(`{"judge":7,"assay_verdicts":3}`), 0o666); err != nil {
		t.Fatal(err)
	}
	later, _ := Open(root, someJudge)
	if _, err := later.Load(); err == nil || !strings.Contains(err.Error(), "new.jsonl:1: format 3") {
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
		if err := store.append(reply, false); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		loaded := open(b, root)
		for i := range 100 {
			if len(lookup(loaded, i, 1)) != 60 {
				b.Fatal("answers are missing")
			}
		}
	}
}
