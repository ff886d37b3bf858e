package scenario

import (
	"strings"
	"testing"

	"assay/internal/sys/digest"
)

func TestCounts(t *testing.T) {
	for path, want := range map[string]bool{
		"a.yaml": true, "x/y/a.yml": true, "x_/a_b.yaml": true,
		"_a.yaml": false, "_x/a.yaml": false, "x/_y/a.yaml": false, "a.json": false, "a.yaml~": false,
	} {
		if Counts(path) != want {
			t.Errorf("Counts(%q) is not %v", path, want)
		}
	}
}

func TestManifestSortsByWholePath(t *testing.T) {
	d := digest.Of(nil)
	want := "a-b.yaml  " + d.String() + "\na/b.yaml  " + d.String() + "\n"
	if got := (Manifest{"a/b.yaml": d, "a-b.yaml": d}).Pin(); got != (Pin{2, digest.Of([]byte(want))}) {
		t.Errorf("got %v", got)
	}
}

func TestPinFile(t *testing.T) {
	pin := Manifest{"a.yaml": digest.Of(nil)}.Pin()
	text := "\ufeff# pinned\r\n\r\n" + strings.ReplaceAll(pin.String(), "\n", " # why\r\n")
	if got, err := ParsePin("p", strings.NewReader(text)); err != nil || pin.Verify("p", got) != nil {
		t.Errorf("got %v, %v", got, err)
	}
	other := Manifest{}.Pin()
	err := pin.Verify("p", other)
	for _, want := range []string{"expected count 1 and sha256 " + pin.SHA256.String(), "found count 0 and sha256 " + other.SHA256.String()} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPinMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "p: the pin has no count line",
		"count 1":          "p: the pin has no sha256 line",
		"count 1\ncount 1": "p:2: count is given twice",
		"count -1":         `p:1: "-1" is not a count`,
		"sha256 abc":       `p:1: "abc" is not a SHA-256 in hex`,
		"\nsize 3":         `p:2: want "count N" or "sha256 HEX", found "size 3"`,
	} {
		if _, err := ParsePin("p", strings.NewReader(text)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
