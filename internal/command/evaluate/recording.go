package evaluate

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/cli"
	"assay/internal/command/guard"
	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/formats/ethibench"
	"assay/internal/input"
	"assay/internal/scoring/truth"
	"assay/internal/sys/atomicfile"
	"assay/internal/sys/fault"
)

// recordingDir returns the folder with the verdicts that EthiBench recorded, or "".
func (e *Experiment) recordingDir() string {
	if dir := filepath.Join(e.Dir, RecordedDir); exists(dir) {
		return dir
	}
	if dir := filepath.Join(e.Dir, OutputsDir); guard.IsEthiBench(dir) {
		return dir
	}
	return ""
}

// RecordingFiles returns the files of the experiment's recording that hold or explain its verdicts.
func (e *Experiment) RecordingFiles() ([]artifact.File, error) {
	root := e.recordingDir()
	if root == "" {
		return nil, nil
	}
	folders, err := Folders(root)
	if err != nil {
		return nil, err
	}
	jsonFiles := func(names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != ".json" || input.Stray(name) })
	}
	files, err := filesIn(root, ethibench.SnapshotDir, jsonFiles)
	if err != nil {
		return nil, err
	}
	for _, run := range append(folders, ".") {
		if run == ethibench.CumulativeDir || !exists(filepath.Join(root, run, ethibench.RawMatchings)) {
			continue
		}
		for dir, pick := range map[string]func([]string) []string{
			path.Join(run, ethibench.RawMatchings): jsonFiles,
			path.Join(run, ethibench.Results):      jsonFiles,
			run: func(names []string) []string {
				return slices.DeleteFunc(names, func(name string) bool { return name != ethibench.FindingsFile })
			},
		} {
			found, err := filesIn(root, dir, pick)
			if err != nil {
				return nil, err
			}
			files = append(files, found...)
		}
	}
	slices.SortFunc(files, artifact.InWalkOrder)
	return files, nil
}

// Adopt must come before anything is published in the experiment's output folder. If it is its own and
// EthiBench wrote it, Adopt moves it aside, where it is only read from then on, and adds a snapshot
// of each target's truth that it lacks.
func (e *Experiment) Adopt(app *cli.App, d *Dataset) error {
	if err := e.checkOut(d); err != nil {
		return err
	}
	own, kept := filepath.Join(e.Dir, OutputsDir), filepath.Join(e.Dir, RecordedDir)
	if !sameFolder(e.Out, own) {
		return nil
	}
	if guard.IsEthiBench(own) {
		// Nothing is moved for a run that cannot start.
		if _, err := d.Truth(); err != nil {
			return err
		}
		// Rename never replaces a folder with files in it, so of two runs at once only one moves anything.
		if err := os.Rename(own, kept); err == nil {
			atomicfile.SyncDir(e.Dir)
			app.Note("%s: moved EthiBench's %s to %s, with a snapshot of the current truth, which is taken for the recorded one", e.Dir, OutputsDir, RecordedDir)
		} else if guard.IsEthiBench(own) && exists(kept) {
			return fault.At(own, 0, "holds EthiBench's verdicts, and so does %s; move one of them away", kept)
		} else if guard.IsEthiBench(own) {
			return fault.At(own, 0, "holds EthiBench's verdicts and cannot be moved aside (%v); choose another folder with -o", err)
		}
	}
	if !exists(kept) {
		return nil
	}
	for _, target := range d.TargetIDs {
		file := filepath.Join(kept, filepath.FromSlash(ethibench.SnapshotFile(target)))
		if exists(file) {
			continue
		}
		loaded, err := d.Truth()
		if err != nil {
			return err
		}
		// A target with no truth yet was not recorded on none, and what reviews added came later.
		entries := truth.ByTarget(loaded.Original())[target]
		if entries == nil {
			continue
		}
		var snapshot bytes.Buffer
		if err := stage.EncodeJSON(&snapshot, ethibench.NewSnapshot(target, entries)); err != nil {
			return err
		}
		if err := atomicfile.WriteDurable(file, snapshot.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func sameFolder(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(x, y)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}
