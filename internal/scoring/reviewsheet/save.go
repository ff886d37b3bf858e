package reviewsheet

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// Origin is what a review was made from. Its file keeps the paths, so that --apply needs no others.
type Origin struct {
	Dataset, TruthDir string
	Experiments       []string
}

func (o Origin) convert(change func(string) string) Origin {
	paths := slices.Concat([]string{o.Dataset, o.TruthDir}, o.Experiments)
	for i, path := range paths {
		if path != "" {
			paths[i] = change(path)
		}
	}
	return Origin{paths[0], paths[1], paths[2:]}
}

// realDir returns the folder of a file with its links followed, so that ".." leads where the system would go.
func realDir(path string) string {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return dir
	}
	return filepath.Dir(path)
}

// seal starts the last line of a review file, which has the digest of all the others.
const seal = "# As written: "

// ErrEdited means that a file is not as `assay review` left it.
var ErrEdited = errors.New("may hold decisions, so it is not overwritten; name another file with -o, or delete it")

// CheckFree returns ErrEdited unless writing to path would lose nothing that a person wrote.
func CheckFree(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fault.Path(path, err)
	case !info.Mode().IsRegular():
		return fault.At(path, 0, "is not a file; -o names the review file to write")
	case info.Size() == 0:
		return nil
	case info.Size() <= input.MaxYAML:
		data, err := os.ReadFile(path)
		if err != nil {
			return fault.Path(path, err)
		}
		if end := bytes.LastIndex(data, []byte(seal)); end >= 0 && bytes.Equal(data, sealed(data[:end:end])) {
			return nil
		}
	}
	return fmt.Errorf("%s: %w", path, ErrEdited)
}

func sealed(text []byte) []byte { return fmt.Appendf(text, "%s%.16s\n", seal, digest.Of(text)) }

// FreeName returns the first of review.yaml, review-2.yaml and so on that may be written.
func FreeName() (string, error) {
	for n, name := 2, "review.yaml"; ; n++ {
		if err := CheckFree(name); !errors.Is(err, ErrEdited) {
			return name, err
		}
		name = fmt.Sprintf("review-%d.yaml", n)
	}
}

// Save writes what the review stage made to path, with its origin.
func Save(path string, body []byte, origin Origin) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fault.Path(path, err)
	}
	from, _ := filepath.Abs(path)
	from = realDir(from)
	origin = origin.convert(func(name string) string {
		name, _ = filepath.Abs(name)
		name = filepath.Join(realDir(name), filepath.Base(name))
		if relative, err := filepath.Rel(from, name); err == nil {
			name = relative
		}
		return Quote(filepath.ToSlash(name))
	})
	text := fmt.Appendf(slices.Clone(body), "\n# What was reviewed, from this file's folder.\ndataset: %s\n", origin.Dataset)
	if origin.TruthDir != "" {
		text = fmt.Appendf(text, "gt_dir: %s\n", origin.TruthDir)
	}
	text = sealed(fmt.Appendf(text, "experiments:\n  - %s\n", strings.Join(origin.Experiments, "\n  - ")))
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return nil
	}
	if err := CheckFree(path); err != nil {
		return err
	}
	return userfile.Write(path, text)
}
