package scenario

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

// PinFile is the name of a corpus's pin.
const PinFile = "corpus.pin"

// Counts reports whether a path, with slashes and relative to the scenario folder, is a scenario.
func Counts(relative string) bool {
	ext := path.Ext(relative)
	return (ext == ".yaml" || ext == ".yml") && !strings.Contains("/"+relative, "/_")
}

// Manifest maps each scenario's relative path to the digest of its bytes.
type Manifest map[string]digest.Digest

// String returns the text that a pin covers: a line per scenario, sorted by path.
func (m Manifest) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(m)) {
		fmt.Fprintf(&text, "%s  %s\n", name, m[name])
	}
	return text.String()
}

// Pin returns the pin that the manifest matches.
func (m Manifest) Pin() Pin { return Pin{len(m), digest.Of([]byte(m.String()))} }

// Pin fixes a corpus, so that nobody changes the test unnoticed.
type Pin struct {
	Count  int           `json:"count"`
	SHA256 digest.Digest `json:"sha256"`
}

// String returns the content of the pin's file.
func (p Pin) String() string { return fmt.Sprintf("count %d\nsha256 %s\n", p.Count, p.SHA256) }

// Verify returns an error with both pins' values when they differ. The name is that of p's file.
func (p Pin) Verify(name string, found Pin) error {
	if p == found {
		return nil
	}
	return fault.At(name, 0, "the corpus does not match its pin: expected count %d and sha256 %s, found count %d and sha256 %s; "+
		"if the change is meant, run `assay exam pin --update`", p.Count, p.SHA256, found.Count, found.SHA256)
}

// ParsePin reads a pin's file.
func ParsePin(name string, r io.Reader) (Pin, error) {
	var pin Pin
	seen := map[string]bool{}
	lines := bufio.NewScanner(r)
	for line := 1; lines.Scan(); line++ {
		text, _, _ := strings.Cut(strings.TrimPrefix(lines.Text(), "\ufeff"), "#")
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		if len(words) != 2 || words[0] != "count" && words[0] != "sha256" {
			return Pin{}, fault.At(name, line, `want "count N" or "sha256 HEX", found %.80q`, strings.TrimSpace(text))
		}
		key, value := words[0], words[1]
		if seen[key] {
			return Pin{}, fault.At(name, line, "%s is given twice", key)
		}
		seen[key] = true
		if key == "sha256" {
			if pin.SHA256.UnmarshalText([]byte(value)) != nil {
				return Pin{}, fault.At(name, line, "%.80q is not a SHA-256 in hex", value)
			}
			continue
		}
		count, err := strconv.Atoi(value)
		if err != nil || count < 0 {
			return Pin{}, fault.At(name, line, "%.80q is not a count", value)
		}
		pin.Count = count
	}
	if err := lines.Err(); err != nil {
		return Pin{}, fault.Path(name, err)
	}
	for _, key := range []string{"count", "sha256"} {
		if !seen[key] {
			return Pin{}, fault.At(name, 0, "the pin has no %s line", key)
		}
	}
	return pin, nil
}
