package publish

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"assay/internal/formats/ethibench"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

// IsEthiBench reports whether dir holds verdicts that EthiBench recorded, which must never be overwritten.
func IsEthiBench(dir string) bool {
	exists := func(parts ...string) bool {
		_, err := os.Stat(filepath.Join(parts...))
		return err == nil
	}
	// The views tell assay's own folder even when its manifest was deleted.
	isOurs := func(dir string) bool { return exists(dir, manifestName) || isOurViews(filepath.Join(dir, ViewsName)) }
	if isOurs(dir) {
		return false
	}
	runs, _ := os.ReadDir(dir)
	return exists(dir, ethibench.RawMatchings) || slices.ContainsFunc(runs, func(run fs.DirEntry) bool {
		return exists(dir, run.Name(), ethibench.RawMatchings) && !isOurs(filepath.Join(dir, run.Name()))
	})
}

// sparesVerdicts fails if the change would destroy verdicts that were written over assay's own, as by
// running EthiBench again. Unlike any other listed file, they cannot be rebuilt.
func (c change) sparesVerdicts(dir string) error {
	doomed := map[string]bool{}
	for _, name := range c.remove {
		doomed[name] = true
	}
	for _, file := range c.write {
		doomed[file.Name] = true
	}
	for _, command := range c.before.Commands {
		if command.Unfinished {
			continue // its files may be the old or the new
		}
		for _, name := range slices.Sorted(maps.Keys(command.Files)) {
			if !doomed[name] || path.Base(path.Dir(name)) != ethibench.RawMatchings {
				continue
			}
			if file := filepath.Join(dir, filepath.FromSlash(name)); holdsOtherVerdicts(file, command.Files[name]) {
				return fault.At(file, 0, "holds verdicts that assay did not write. To score by them, delete %s and %s in %s; to drop them, delete the raw_matchings folders there",
					manifestName, ViewsName, dir)
			}
		}
	}
	return nil
}

// holdsOtherVerdicts is false for a file that is damaged, or that only got other line endings.
func holdsOtherVerdicts(file string, written digest.Digest) bool {
	data, err := os.ReadFile(file)
	if err != nil || digest.Of(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) == written {
		return false
	}
	var replicates []map[string]ethibench.Selection
	return json.Unmarshal(data, &replicates) == nil && slices.ContainsFunc(replicates, func(r map[string]ethibench.Selection) bool { return len(r) > 0 })
}
