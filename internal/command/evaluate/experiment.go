package evaluate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/table"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/formats/findings"
	"assay/internal/scoring/adapterfile"
	"assay/internal/sys/fault"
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

	Settings dataset.Settings // its experiment.yaml

	home                 string // where its experiment.yaml is looked for, if not in Dir
	checkout             string // of its suite, if that is where its files lie; Dir is then no more than a name
	adapter, costAdapter *adapter.Adapter
	passedOver           bool           // the judge stands in for rules
	judge                string         // see chooseJudges
	sources              []graph.Source // see Sources
	runs                 []runFolder
	warnings             []*fault.Input
	last                 map[string]string // see lastSettings
}

type runFolder struct {
	name, dir string
	targets   []string
	laidOut   map[string]*attemptFiles // by target, in a checkout
}

// InCheckout reports whether the experiment is a part of a suite's checkout.
func (e *Experiment) InCheckout() bool { return e.checkout != "" }

// NameOf returns the name of the experiment in dir.
func NameOf(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return filepath.Base(dir)
}

// Experiment looks for runs in dir, or for a suite's experiment of that name. Its output folder is the default one.
func (d *Dataset) Experiment(dir string) (*Experiment, error) {
	if e, err := d.suiteExperiment(dir); e != nil || err != nil {
		return e, err
	}
	e := &Experiment{Name: NameOf(dir), Dir: dir, Out: filepath.Join(dir, OutputsDir)}
	top, err := d.list(dir)
	if err != nil {
		return nil, err
	}
	if top.targets != nil {
		e.runs = []runFolder{{name: schema.OnlyRun, dir: dir, targets: top.targets}}
	}
	var bare []string // folders with no folder in them
	for _, name := range top.folders {
		runDir := filepath.Join(dir, name)
		run, err := d.list(runDir)
		switch {
		case err != nil:
			return nil, err
		case run.targets != nil && top.targets != nil:
			return nil, fault.At(dir, 0, "holds both a target's folder (%s) and a run's (%s); move the targets into a run's folder", top.targets[0], name)
		case run.targets != nil:
			e.runs = append(e.runs, runFolder{name: name, dir: runDir, targets: run.targets})
			for _, folder := range run.folders {
				e.warnings = append(e.warnings, dataset.UnknownFolder(filepath.Join(runDir, folder), d.nearestTarget))
			}
		case top.targets == nil && run.folders != nil:
			e.warnings = append(e.warnings, fault.At(runDir, 0, "is no run, and is left out: %q in it matches no target; the nearest is %q",
				run.folders[0], d.nearestTarget(run.folders[0])))
		default:
			bare = append(bare, runDir)
		}
	}
	for _, folder := range bare {
		if top.targets == nil && e.runs != nil {
			e.warnings = append(e.warnings, fault.At(folder, 0, "is no run, and is left out: it holds no target's folder"))
		} else {
			e.warnings = append(e.warnings, dataset.UnknownFolder(folder, d.nearestTarget))
		}
	}
	e.warnings = append(e.warnings, top.missed(func(folder string) bool {
		run, _ := d.list(folder)
		return run.targets != nil
	})...)
	if e.runs == nil {
		return e, fmt.Errorf("%s: %w", dir, ErrNoExperiment)
	}
	for _, run := range e.runs {
		if !utf8.ValidString(e.Name) || !utf8.ValidString(run.name) {
			return nil, fault.At(run.dir, 0, "the name of the experiment or the run is not UTF-8, so no table can hold it; rename the folder")
		}
	}
	if err := d.describe(e); err != nil {
		return nil, err
	}
	if misnamed := filepath.Join(dir, "experiment.yml"); e.Settings == nil && exists(misnamed) {
		e.warnings = append(e.warnings, fault.At(misnamed, 0, "is not read: an experiment's factors and adapter are in %s", dataset.ExperimentFile))
	}
	return e, nil
}

// checkOut refuses an output folder that is read as input: the next run would miss that, or misread it.
func (e *Experiment) checkOut(d *Dataset) error {
	if info, err := os.Stat(e.Out); err == nil && !info.IsDir() {
		return fault.At(e.Out, 0, "is a file; -o names a folder")
	}
	if e.InCheckout() && e.Out == filepath.Join(e.Dir, OutputsDir) {
		return fault.At(e.checkout, 0, "is a suite's checkout, which is only read; name a folder for the results with -o")
	}
	kept := filepath.Join(e.Dir, RecordedDir)
	inputs := []string{e.Dir, d.TruthDir, kept}
	for _, run := range e.runs {
		inputs = append(inputs, run.dir)
		for _, target := range run.targets {
			inputs = append(inputs, filepath.Join(run.dir, target))
		}
	}
	if sameFolder(filepath.Dir(filepath.Clean(e.Out)), kept) || slices.ContainsFunc(inputs, func(dir string) bool { return sameFolder(dir, e.Out) }) {
		return fault.At(e.Out, 0, "is where findings, verdicts or truth are read from; give the results a folder of their own with -o")
	}
	return nil
}

// Sources returns the source "files" of each run, for the given targets or, with none, for all.
// They are found once, so every call must name the same targets.
func (e *Experiment) Sources(only []string) ([]graph.Source, error) {
	if e.sources != nil {
		return e.sources, nil
	}
	var sources []graph.Source
	for _, run := range e.runs {
		source := graph.Source{Name: "files", Partition: graph.Partition{Experiment: e.Name, Run: run.name}}
		source.Files = append(adapterfile.Of(adapter.Findings, e.adapter), adapterfile.Of(adapter.Costs, e.costAdapter)...)
		for _, target := range run.targets {
			if len(only) > 0 && !slices.Contains(only, target) {
				continue
			}
			files, err := run.filesOf(target)
			if err != nil {
				return nil, err
			}
			source.Files = append(source.Files, files...)
		}
		slices.SortFunc(source.Files, artifact.InWalkOrder)
		sources = append(sources, source)
	}
	e.sources = slices.Clip(sources)
	return e.sources, nil
}

func (run runFolder) filesOf(target string) ([]artifact.File, error) {
	if attempt := run.laidOut[target]; attempt != nil {
		return attempt.files(run.dir, target)
	}
	names, err := findings.List(filepath.Join(run.dir, filepath.FromSlash(target)))
	if err != nil {
		return nil, err
	}
	return filesIn(run.dir, target, func(top []string) []string {
		return append(findings.Candidates(names), slices.DeleteFunc(top, func(name string) bool { return !dataset.IsCostFile(name) })...)
	})
}

// leftOut returns the warnings about the experiment's folders as the source "left_out", for its problems table.
func (e *Experiment) leftOut() (graph.Source, error) {
	source := graph.Source{Name: "left_out", Partition: graph.Partition{Experiment: e.Name}, Carried: true}
	if e.warnings == nil {
		return source, nil
	}
	var encoded bytes.Buffer
	err := table.Write(&encoded, nil, func(add func(schema.Problem)) error {
		for _, warning := range e.warnings {
			file, _ := filepath.Rel(cmp.Or(e.checkout, e.Dir), warning.File)
			add(schema.Problem{File: filepath.ToSlash(file), Cause: warning.Cause})
		}
		return nil
	})
	source.Files = []artifact.File{artifact.FromBytes(schema.Problems.Name+table.Ext, encoded.Bytes())}
	return source, err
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
