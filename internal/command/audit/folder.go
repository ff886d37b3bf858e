// Package audit draws a sample of an experiment into a folder, and applies that folder's labels.
package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/command/evaluate/scored"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/scoring/audit"
	"assay/internal/sys/fault"
)

const drawCommand = "audit"

// Folder is an audit's folder, and the experiment that it is about.
type Folder struct {
	Dir        string
	Experiment string
	Dataset    evaluate.DatasetFlags
	Results    string // what evaluate was given as -o
}

// paths are those that the manifest keeps, relative to the folder, so that applying needs no others.
func (f *Folder) paths() map[string]*string {
	return map[string]*string{"experiment": &f.Experiment, "dataset": &f.Dataset.File, "gt_dir": &f.Dataset.TruthDir, "results": &f.Results}
}

// resolved follows the links in as much of a path as exists, so that ".." leads where the system would go.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func (f Folder) settings() map[string]string {
	settings := map[string]string{}
	for name, path := range f.paths() {
		if *path == "" {
			continue
		}
		whole, _ := filepath.Abs(*path)
		whole = filepath.Join(resolved(filepath.Dir(whole)), filepath.Base(whole))
		relative, _ := filepath.Rel(resolved(f.Dir), whole)
		settings[name] = filepath.ToSlash(cmp.Or(relative, whole))
	}
	return settings
}

// recall fills in the paths that the command line left out.
func (f *Folder) recall() error {
	manifest, err := publish.Peek(f.Dir)
	for name, path := range f.paths() {
		kept := filepath.FromSlash(manifest.Commands[drawCommand].Settings[name])
		if kept != "" && !filepath.IsAbs(kept) {
			kept = filepath.Join(resolved(f.Dir), kept)
			if near, err := filepath.Rel(resolved("."), kept); err == nil && filepath.IsLocal(near) {
				kept = near
			}
		}
		*path = cmp.Or(*path, kept)
	}
	if err == nil && f.Experiment == "" {
		return fault.At(f.Dir, 0, "does not say what it was drawn from; give the EXPERIMENT and -d too")
	}
	return err
}

// isBatch reports whether evaluate wrote a batch to dir, which then has views but no manifest of its own.
func isBatch(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, publish.ViewsName))
	return dir != "" && err == nil && !publish.IsOutput(dir)
}

func (f Folder) load(ctx context.Context, s *cli.Session, publishing bool) (*scored.Experiment, error) {
	selection := scored.Selection{Dataset: f.Dataset, Dirs: []string{f.Experiment}, Out: f.Results, OutIsBatch: isBatch(f.Results), Publishing: publishing}
	set, err := selection.Load(ctx, s, 1)
	if err != nil {
		return nil, err
	}
	return set.Experiments[0], nil
}

// Draw writes a sample into the folder, and returns its record. With --dry-run it only plans.
func (f Folder) Draw(ctx context.Context, s *cli.Session, size, seed int) (record audit.Record, _ error) {
	labels := filepath.Join(f.Dir, audit.AnnotationsFile)
	if _, err := os.Lstat(labels); err == nil {
		return record, fault.At(labels, 0, "holds labels, so nothing is drawn into its folder; use them with --apply, or name another folder with -o")
	} else if !errors.Is(err, fs.ErrNotExist) {
		return record, fault.Path(labels, err)
	}
	e, err := f.load(ctx, s, false)
	if err != nil {
		return record, err
	}
	if resolved(f.Dir) == resolved(e.Dir) || e.Out != "" && resolved(f.Dir) == resolved(e.Out) {
		return record, fault.At(f.Dir, 0, "is the experiment's own folder; -o names a new one for the sample")
	}
	f.Experiment = e.Dir
	result, err := s.Make(ctx, graph.Request{
		Graph: graph.Builtin("audit"), Sources: []graph.Source{e.Source()},
		Params: map[string]stage.Params{"audit-draw": {"size": strconv.Itoa(size), "seed": strconv.Itoa(seed)}},
	}, publish.Output{Dir: f.Dir, Command: drawCommand, Settings: f.settings()})
	if err != nil || s.Flags.DryRun {
		return record, err
	}
	file, err := result.File("audit-draw", audit.RecordFile)
	if err != nil {
		return record, err
	}
	return artifact.Parse(file, audit.ParseRecord)
}
