// Package evaluate finds a user's datasets and experiments, and runs pipelines/evaluate.yaml on them.
package evaluate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/formats/dataset"
	"assay/internal/scoring/override"
	"assay/internal/scoring/truth"
	"assay/internal/sys/fault"
)

// DatasetFlags say where a dataset and its truth are.
type DatasetFlags struct{ File, TruthDir string }

// Bind adds -d and -g to a command.
func (f *DatasetFlags) Bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.File, "dataset", "d", "", "the dataset's YAML `file`")
	cmd.Flags().StringVarP(&f.TruthDir, "gt-dir", "g", "", "the `folder` of the ground truth (default: gt/ beside the dataset)")
}

// Dataset is a dataset and its truth's files.
type Dataset struct {
	File       artifact.File
	TruthDir   string
	TruthFiles []artifact.File
	Overrides  []artifact.File // one, or none before the first review
	Subsets    []dataset.Subset
	TargetIDs  []string

	// Truth reads the truth of all targets, for decisions that come before any graph runs.
	Truth func() (truth.Truth, error)
}

// Open reads the dataset and finds its truth.
func (f DatasetFlags) Open() (*Dataset, error) {
	if f.File == "" {
		return nil, errors.New("-d DATASET is required: the YAML file that lists the subsets and their targets")
	}
	file, err := artifact.FromDisk(filepath.Base(f.File), f.File)
	if err != nil {
		return nil, err
	}
	d := &Dataset{File: file, TruthDir: cmp.Or(f.TruthDir, filepath.Join(filepath.Dir(f.File), "gt"))}
	parsed, err := artifact.Parse(byPath(file), dataset.Parse)
	if err != nil {
		return nil, err
	}
	d.Subsets, d.TargetIDs = parsed.Subsets, dataset.TargetIDs(parsed.Subsets)
	if err := d.findTruth(); err != nil {
		return nil, err
	}
	if err := d.findOverrides(); err != nil {
		return nil, err
	}
	d.Truth = sync.OnceValues(func() (truth.Truth, error) {
		loaded, err := truth.Load(byPath(file), d.TruthFiles, d.Overrides, nil, dataset.ParseTruth)
		if place, ok := errors.AsType[*fault.Input](err); ok {
			files := slices.Concat(d.TruthFiles, d.Overrides)
			if i := slices.IndexFunc(files, func(f artifact.File) bool { return f.Name == place.File }); i >= 0 {
				err = fault.At(files[i].Path, place.Line, "%s", place.Cause)
			}
		}
		return loaded, err
	})
	return d, nil
}

// byPath makes a parser's errors name the file as the user does.
func byPath(file artifact.File) artifact.File {
	file.Name = file.Path
	return file
}

// Sources returns the sources "dataset", "gt" and "overrides", which the truth stage reads.
func (d *Dataset) Sources() []graph.Source {
	return []graph.Source{{Name: "dataset", Files: []artifact.File{d.File}}, {Name: "gt", Files: d.TruthFiles}, {Name: "overrides", Files: d.Overrides}}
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
