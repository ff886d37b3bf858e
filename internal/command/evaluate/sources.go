package evaluate

import (
	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/sys/fault"
)

// AllSources returns the sources of evaluate's graph for the experiments in dirs and in parent, for a user's own graph.
func (d *Dataset) AllSources(app *cli.App, dirs []string, parent string) (sources []graph.Source, err error) {
	defer app.Gather()()
	var batch []*Outcome
	if parent != "" {
		if batch, err = d.Batch(app, parent, ""); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		one, err := d.Single(app, dir, "")
		if err != nil {
			return nil, err
		}
		batch = append(batch, one...)
	}
	sources = d.Sources()
	seen := map[string]string{}
	for _, o := range batch {
		if o.Err != nil {
			return nil, o.Err
		}
		if other, taken := seen[o.Name]; taken {
			return nil, fault.At(o.Dir, 0, "has the same name as %s", other)
		}
		seen[o.Name] = o.Dir
		o.printWarnings(app)
		runs, err := o.Sources(nil)
		if err != nil {
			return nil, err
		}
		recording, err := o.RecordingFiles()
		if err != nil {
			return nil, err
		}
		answers, err := readModelTables(app, o.Out)
		if err != nil {
			return nil, err
		}
		leftOut, err := o.leftOut()
		if err != nil {
			return nil, err
		}
		own := graph.Partition{Experiment: o.Name}
		sources = append(append(sources, runs...), leftOut, graph.Source{Name: "recorded", Partition: own, Files: recording},
			graph.Source{Name: "answers", Partition: own, Files: answers.files}, graph.Source{Name: "earlier", Partition: own, Files: answers.files})
	}
	return sources, nil
}
