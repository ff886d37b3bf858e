package evaluate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"assay/internal/engine/artifact"
	"assay/internal/formats/adapter"
	"assay/internal/formats/dataset"
)

// adapters are those that a command line and a suite name. Each may be nil.
type adapters struct {
	adapter     *adapter.Adapter // of --adapter, which beats any other for findings
	adapterFlag string

	suiteAdapter, truthAdapter, costAdapter *adapter.Adapter
}

func loadAdapter(kind adapter.Kind, fileOrName, dir string) (*adapter.Adapter, error) {
	if fileOrName == "" {
		return nil, nil
	}
	return adapter.Load(kind, filepath.FromSlash(fileOrName), dir)
}

func (d *Dataset) loadSuiteAdapters() error {
	var errs [3]error
	dir := filepath.Dir(d.File.Path)
	d.suiteAdapter, errs[0] = loadAdapter(adapter.Findings, d.Suite.Adapter, dir)
	d.truthAdapter, errs[1] = loadAdapter(adapter.Truth, d.Suite.TruthAdapter, dir)
	d.costAdapter, errs[2] = loadAdapter(adapter.Costs, d.Suite.CostAdapter, dir)
	return errors.Join(errs[:]...)
}

// readSettings reads the experiment.yaml in an experiment's folder, if it has one.
func readSettings(dir string) (dataset.Settings, error) {
	path := filepath.Join(dir, dataset.ExperimentFile)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := artifact.FromDisk(path, path)
	if err != nil {
		return nil, err
	}
	return artifact.Parse(file, dataset.ParseExperiment)
}

// describe reads what an experiment says of itself. Only its adapter bears on a score.
func (d *Dataset) describe(e *Experiment) (err error) {
	dir := cmp.Or(e.home, e.Dir)
	if e.Settings, err = readSettings(dir); err != nil {
		return err
	}
	if e.adapter = d.adapter; e.adapter == nil {
		e.adapter, err = loadAdapter(adapter.Findings, e.Settings.Get("adapter"), dir)
	}
	return err
}

// adapterSetting is --adapter as an output folder remembers it: a built-in one's name, or a path from that folder.
func (d *Dataset) adapterSetting(out string) string {
	if d.adapter.Kind != "" && !isFile(d.adapterFlag) {
		return d.adapter.Name
	}
	from, _ := filepath.Abs(out)
	to, _ := filepath.Abs(d.adapterFlag)
	if relative, err := filepath.Rel(from, to); err == nil {
		to = relative
	}
	return filepath.ToSlash(to)
}

// keepAdapter has the experiment read with the --adapter of its last evaluation, for the commands that have no such flag.
func (e *Experiment) keepAdapter() error {
	last, err := e.lastSettings()
	if err == nil && last["adapter"] != "" {
		e.adapter, err = loadAdapter(adapter.Findings, last["adapter"], e.Out)
	}
	return err
}
