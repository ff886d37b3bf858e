//go:build unix

package userfile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/er", 0o777))
	must(t, errors.Join(os.WriteFile("real", nil, 0o640), os.Symlink("real", "link"), os.Symlink("../link", "deep/chain"),
		os.Symlink("deep/er", "folder"), os.Symlink("../absent", "deep/er/dangling"), os.WriteFile("one", nil, 0o666), os.Link("one", "other")))
	for name, target := range map[string]string{"link": "real", "deep/chain": "real", "folder/dangling": "deep/absent", "one": "other"} {
		must(t, Write(name, []byte(name)))
		wantText(t, target, name)
	}
	if info, err := os.Stat("real"); err != nil || info.Mode() != 0o640 {
		t.Errorf("the mode changed: %v, %v", info, err)
	}
}

func TestAFailureLeavesTheOldContent(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.WriteFile("file", []byte("old"), 0o666), os.WriteFile("locked", []byte("old"), 0o444), os.Symlink("loop", "loop")))
	broken := errors.New("broken")
	if err := Stream("file", func(w io.Writer) error { _, _ = w.Write([]byte("new")); return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"locked", "loop", "."} {
		if err := Write(name, []byte("new")); err == nil || !strings.HasPrefix(err.Error(), name) || Check(name) == nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
	wantText(t, "file", "old")
	wantText(t, "locked", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("left behind: %v", entries)
	}
}
