package evaluate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/internal/artifact"
	"assay/internal/dataset"
	"assay/internal/fault"
	"assay/internal/format"
	"assay/internal/graph"
	"assay/internal/input"
	"assay/internal/natural"
	"assay/internal/publish"
	"assay/schema"
)

// The folders that assay keeps in an experiment's.
const (
	OutputsDir  = "evaluation_outputs"
	RecordedDir = "recorded_outputs"
)

// ErrNoExperiment means that a folder holds no folder of a target.
var ErrNoExperiment = errors.New("holds no folder named after a target of the dataset, directly or in a run's folder")

// Experiment is a tool's runs on a dataset.
type Experiment struct {
	Name string
	Dir  string
	Out  string // its output folder

	runs     []runFolder
	warnings []*fault.Input
}

type runFolder struct {
	name, dir string
	targets   []string
}

// NameOf returns the name of the experiment in dir.
func NameOf(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return filepath.Base(dir)
}

// Experiment looks for runs in dir. Its output folder is the default one.
func (d *Dataset) Experiment(dir string) (*Experiment, error) {
	e := &Experiment{Name: NameOf(dir), Dir: dir, Out: filepath.Join(dir, OutputsDir)}
	targets, others, err := d.sortFolders(dir)
	if err != nil {
		return nil, err
	}
	if targets != nil {
		e.runs = []runFolder{{schema.OnlyRun, dir, targets}}
	}
	for _, name := range others {
		runDir := filepath.Join(dir, name)
		inside, unknown, err := d.sortFolders(runDir)
		switch {
		case err != nil:
			return nil, err
		case inside != nil && targets != nil:
			return nil, fault.At(dir, 0, "holds both a target's folder (%s) and a run's (%s); move the targets into a run's folder", targets[0], name)
		case inside != nil:
			e.runs = append(e.runs, runFolder{name, runDir, inside})
			for _, folder := range unknown {
				e.warnings = append(e.warnings, dataset.UnknownFolder(filepath.Join(runDir, folder), d.TargetIDs))
			}
		case targets == nil && unknown != nil:
			e.warnings = append(e.warnings, fault.At(runDir, 0, "is no run, and is left out: %q in it matches no target; the nearest is %q",
				unknown[0], dataset.Nearest(unknown[0], d.TargetIDs)))
		case targets == nil && e.runs != nil:
			e.warnings = append(e.warnings, fault.At(runDir, 0, "is no run, and is left out: it holds no target's folder"))
		default:
			e.warnings = append(e.warnings, dataset.UnknownFolder(runDir, d.TargetIDs))
		}
	}
	if e.runs == nil {
		return e, fmt.Errorf("%s: %w", dir, ErrNoExperiment)
	}
	return e, nil
}

// sortFolders parts the folders in dir into those of targets and the others.
func (d *Dataset) sortFolders(dir string) (targets, others []string, err error) {
	names, err := Folders(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range d.TargetIDs {
		top := id
		for path.Dir(top) != "." && fs.ValidPath(top) {
			top = path.Dir(top) // an id with slashes is folders in folders
		}
		if slices.Contains(names, top) && (top == id || exists(filepath.Join(dir, id))) {
			targets, others = append(targets, id), append(others, top)
		}
	}
	return targets, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(others, name) }), nil
}

// Folders lists, in natural order, the folders in dir that are neither hidden, stray nor assay's own.
func Folders(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fault.Path(dir, err)
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if isDir(dir, entry) && name[0] != '.' && !input.Stray(name) && name != OutputsDir && name != RecordedDir && !publish.IsOutput(filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, natural.Compare)
	return names, nil
}

// Sources returns the source "files" of each run, for the given targets or, with none, for all.
func (e *Experiment) Sources(only []string) ([]graph.Source, error) {
	var sources []graph.Source
	for _, run := range e.runs {
		source := graph.Source{Name: "files", Partition: graph.Partition{Experiment: e.Name, Run: run.name}}
		for _, target := range run.targets {
			if len(only) > 0 && !slices.Contains(only, target) {
				continue
			}
			files, err := filesIn(run.dir, target, func(names []string) []string {
				return append(format.Candidates(names), slices.DeleteFunc(names, func(name string) bool { return !dataset.IsCostFile(name) })...)
			})
			if err != nil {
				return nil, err
			}
			source.Files = append(source.Files, files...)
		}
		slices.SortFunc(source.Files, artifact.InWalkOrder)
		sources = append(sources, source)
	}
	return sources, nil
}

// filesIn returns the files of root/dir that pick chooses, named relative to root. A missing dir has none.
func filesIn(root, dir string, pick func(names []string) []string) ([]artifact.File, error) {
	folder := filepath.Join(root, filepath.FromSlash(dir))
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Path(folder, err)
	}
	var names []string
	for _, entry := range entries {
		if !isDir(folder, entry) && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink) {
			names = append(names, entry.Name())
		}
	}
	var files []artifact.File
	for _, name := range pick(names) {
		file, err := artifact.FromDisk(path.Join(dir, name), filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// isDir follows a link.
func isDir(parent string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
