// Package evaluate finds a user's datasets and experiments, and runs pipelines/evaluate.yaml on them.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
	"assay/internal/scoring/adapterfile"
	"assay/internal/scoring/override"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Dataset is a dataset and its truth's files.
type Dataset struct {
	File       artifact.File
	TruthDir   string          // a suite's checkout
	TruthFiles []artifact.File // sorted by name
	Overrides  []artifact.File // one, or none before the first review
	Subsets    []dataset.Subset
	TargetIDs  []string
	Scoring    schema.Scoring
	Suite      *dataset.Suite // nil for a plain dataset
	NoTruth    error          // set if there is none, which is an error unless the dataset is a benchmark of flags

	// Truth reads the truth of all targets, for decisions that come before any graph runs.
	Truth func() (truth.Truth, error)

	adapters
	nearestTarget func(name string) string
	layout        func() (layout, error) // of a suite
}

// Open reads the dataset and finds its truth.
func (f DatasetFlags) Open() (*Dataset, error) {
	if f.File == "" {
		return nil, errors.New("-d DATASET is required: the YAML file that lists the subsets and their targets; or --suite")
	}
	file, parsed, err := f.parse()
	if err != nil {
		return nil, err
	}
	d := &Dataset{File: file, Subsets: parsed.Subsets, TargetIDs: dataset.TargetIDs(parsed.Subsets), Scoring: parsed.Scoring, Suite: parsed.Suite}
	d.Truth, d.adapterFlag, d.nearestTarget = sync.OnceValues(d.loadTruth), f.Adapter, dataset.NearestAmong(d.TargetIDs)
	if d.adapter, err = loadAdapter(adapter.Findings, f.Adapter, "."); err != nil {
		return nil, err
	}
	if err := d.findOverrides(); err != nil {
		return nil, err
	}
	if d.Suite != nil {
		d.TruthDir = cmp.Or(f.TruthDir, filepath.Dir(f.File))
		return d, d.openSuite()
	}
	if d.TruthDir = f.TruthDir; d.TruthDir != "" {
		return d, d.findTruth()
	}
	d.TruthDir = d.Beside("gt")
	return d, d.findTruthOrFlags()
}

// loadTruth names files as the user does, in its error and its warnings.
func (d *Dataset) loadTruth() (truth.Truth, error) {
	loaded, err := truth.Load(context.Background(), d.File, d.truthInput(), d.Overrides, nil) // an adapter ends by itself
	if place, ok := errors.AsType[*fault.Input](err); ok {
		err = d.locate(place)
	}
	for i, warning := range loaded.Warnings {
		loaded.Warnings[i] = d.locate(warning)
	}
	return loaded, err
}

func (d *Dataset) locate(place *fault.Input) *fault.Input {
	for _, files := range [][]artifact.File{{d.File}, d.TruthFiles, d.Overrides} {
		if i, found := slices.BinarySearchFunc(files, place.File, func(f artifact.File, name string) int { return cmp.Compare(f.Name, name) }); found {
			return fault.At(files[i].Path, place.Line, "%s", place.Cause)
		}
	}
	return place
}

func (d *Dataset) truthInput() []artifact.File {
	return append(adapterfile.Of(adapter.Truth, d.truthAdapter), d.TruthFiles...)
}

// byPath makes a parser's errors name the file as the user does.
func byPath(file artifact.File) artifact.File {
	file.Name = file.Path
	return file
}

// Sources returns the sources "dataset", "gt" and "overrides", which the truth stage reads.
func (d *Dataset) Sources() []graph.Source {
	return []graph.Source{{Name: "dataset", Files: []artifact.File{d.File}}, {Name: "gt", Files: d.truthInput()}, {Name: "overrides", Files: d.Overrides}}
}

// Beside returns the path of a file in the dataset's folder.
func (d *Dataset) Beside(name string) string { return filepath.Join(filepath.Dir(d.File.Path), name) }

func (d *Dataset) findOverrides() error {
	path := d.Beside(override.FileName)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file, err := artifact.FromDisk(override.FileName, path)
	d.Overrides = []artifact.File{file}
	return err
}
