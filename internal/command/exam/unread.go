package exam

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/publish"
	"assay/internal/exam/scenario"
)

// dataExtensions are those of files that may be meant as scenarios.
var dataExtensions = []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".toml", ".csv", ".xml", ".evtx", ".log", ".txt", ".gz"}

// PassedOver returns the files that look like scenarios or logs, and are not read as scenarios.
func (c Corpus) PassedOver() []string {
	var paths []string
	if c.Dir != "" {
		folder, _ := c.layout()
		// Where the scenarios share their folder with a project's other files, only those with labels are meant.
		paths = passedOver(folder, filepath.Base(folder) == scenarioFolder)
		if entries, err := os.ReadDir(c.Dir); err == nil && folder != c.Dir {
			for _, entry := range entries {
				if path := filepath.Join(c.Dir, entry.Name()); scenario.Counts(entry.Name()) && hasLabels(path) {
					paths = append(paths, path)
				}
			}
		}
	}
	if c.ExtraDir != "" {
		paths = append(paths, passedOver(c.ExtraDir, true)...)
	}
	return paths
}

func passedOver(folder string, dedicated bool) (paths []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error { // reading the corpus reports errors
		path := filepath.Join(folder, name)
		switch {
		case entry == nil || name == ".":
		case strings.ContainsAny(entry.Name()[:1], "._") || entry.IsDir() && publish.Owns(path):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() || scenario.Counts(name):
		case slices.Contains(dataExtensions, strings.ToLower(filepath.Ext(name))) && (dedicated || hasLabels(path)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func hasLabels(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	has := func(key string) bool { return bytes.Contains(text, []byte(key)) }
	return has("events") && (has("expected_detection") || has("chain_action"))
}
