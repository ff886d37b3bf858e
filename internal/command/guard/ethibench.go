package guard

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"assay/internal/engine/publish"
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
	if publish.Owns(dir) {
		return false
	}
	runs, _ := os.ReadDir(dir)
	return exists(dir, ethibench.RawMatchings) || slices.ContainsFunc(runs, func(run fs.DirEntry) bool {
		return exists(dir, run.Name(), ethibench.RawMatchings) && !publish.Owns(filepath.Join(dir, run.Name()))
	})
}

// MayWrite refuses a folder that EthiBench wrote.
func (Guard) MayWrite(dir string) error {
	if IsEthiBench(dir) {
		return fault.At(dir, 0, "holds verdicts that EthiBench recorded; choose another folder with -o")
	}
	return nil
}

// MayReplace refuses verdicts that were written over assay's own, as by running EthiBench again.
// Unlike any other listed file, they cannot be rebuilt.
func (Guard) MayReplace(dir, name string, written digest.Digest) error {
	file := filepath.Join(dir, filepath.FromSlash(name))
	if path.Base(path.Dir(name)) != ethibench.RawMatchings || !holdsOtherVerdicts(file, written) {
		return nil
	}
	return fault.At(file, 0, "holds verdicts that assay did not write. To score by them, delete %s and %s in %s; to drop them, delete the raw_matchings folders there",
		publish.ManifestName, publish.ViewsName, dir)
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
