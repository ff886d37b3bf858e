package scored

import (
	"path/filepath"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
)

// inCheckout returns the experiments of a suite's checkout that the selection names, and the selection of the others.
func (sel Selection) inCheckout(app *cli.App, dataset *evaluate.Dataset) (all []*Experiment, rest Selection, err error) {
	if rest = sel; dataset == nil || dataset.Suite == nil {
		return nil, rest, nil
	}
	names := sel.Dirs
	if rest.Dirs = nil; dataset.IsCheckout(sel.Parent) {
		if names, err = dataset.SuiteExperiments(app.Warn); err != nil {
			return nil, rest, err
		}
		rest.Parent, rest.Dirs = "", sel.Dirs
	}
	for _, name := range names {
		e, err := dataset.Experiment(name)
		switch {
		case e != nil && e.InCheckout() && sel.Out != "":
			all = append(all, &Experiment{Dir: e.Dir, Out: filepath.Join(sel.Out, e.Name, evaluate.OutputsDir)})
		case e != nil && e.InCheckout():
			all = append(all, &Experiment{Dir: e.Dir, Out: e.Out})
		case e == nil && err != nil:
			return nil, rest, err
		default:
			rest.Dirs = append(rest.Dirs, name)
		}
	}
	return all, rest, nil
}
