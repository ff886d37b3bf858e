package publish

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/artifact"
	"assay/internal/sys/digest"
)

// spare is a Guard that protects the file of its name.
type spare string

var errSpared = errors.New("spared")

func (spare) MayWrite(string) error { return nil }

func (s spare) MayReplace(_, name string, _ digest.Digest) error {
	if name == string(s) {
		return errSpared
	}
	return nil
}

// output takes its files as "name=text".
func output(dir, command string, files ...string) Output {
	out := Output{Dir: dir, Command: command}
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		out.Files = append(out.Files, artifact.FromBytes(name, []byte(text)))
	}
	return out
}

func mustWrite(t *testing.T, outs ...Output) {
	t.Helper()
	for _, out := range outs {
		if err := Write(t.Context(), out, spare("")); err != nil {
			t.Fatal(err)
		}
	}
}

// expect takes files as "name=text", or as "name" for one that must be gone.
func expect(t *testing.T, dir string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, want, exists := strings.Cut(file, "=")
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want || exists == errors.Is(err, os.ErrNotExist) {
			t.Errorf("want %s, got %q, %v", file, got, err)
		}
	}
}

func TestOnlyListedFilesAreTouched(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, output(dir, "c", "a=1", "old/b=1"), output(dir, "c", "a=2"))
	for _, name := range []string{"notes", "../outside", ManifestName} {
		if Write(t.Context(), output(dir, "c", "a=3", name+"=3"), spare("")) == nil {
			t.Errorf("%s was published", name)
		}
	}
	expect(t, dir, "a=2", "old", "notes=mine")
}

func TestDerivedFilesGoWhenTheirInputChanges(t *testing.T) {
	dir := t.TempDir()
	derived := output(dir, "second", "b=1")
	derived.Inputs = map[string]digest.Digest{"a": digest.Of([]byte("1"))}
	mustWrite(t, output(dir, "first", "a=1"), derived, output(dir, "first", "a=1", "c=1"))
	expect(t, dir, "b=1")
	mustWrite(t, output(dir, "first", "a=2"))
	expect(t, dir, "a=2", "b")
}

func TestGuardStopsTheWholeChange(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, output(dir, "c", "a=1", "b=1"))
	for _, out := range []Output{output(dir, "c", "a=2", "b=2"), output(dir, "c", "a=2")} {
		if err := Write(t.Context(), out, spare("b")); !errors.Is(err, errSpared) {
			t.Errorf("got %v", err)
		}
	}
	expect(t, dir, "a=1", "b=1")
}
