// Package scored gathers the tables of experiments for the commands that analyse them:
// up to date through the cache when a dataset is given, else as evaluate published them.
package scored

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/command/evaluate"
	"assay/internal/engine/artifact"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/engine/table"
	"assay/internal/render/markup"
	"assay/internal/scoring/score"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Selection names experiments.
type Selection struct {
	Dataset evaluate.DatasetFlags
	Dirs    []string
	Parent  string

	// Publishing says that the command writes to the experiments' output folders, which Out moves as it does for evaluate.
	Publishing bool
	Out        string
	OutIsBatch bool // it has a folder for each experiment, as with Parent
}

// Bind adds -d, -g and -p to a command.
func (sel *Selection) Bind(cmd *cobra.Command) {
	sel.Dataset.Bind(cmd)
	cmd.Flags().StringVarP(&sel.Parent, "parent-dir", "p", "", "take every experiment in this `folder`")
}

// Experiment is a folder with its scores.
type Experiment struct {
	Label  string // distinct in its Set
	Dir    string
	Out    string // its output folder
	Tables []artifact.File

	factors []artifact.File // as published; kept from Tables, so that what is made from those outlasts an edit of them
	guessed bool            // it was found in the parent folder, and may be no experiment
	err     error
}

// Source returns the experiment's tables as the source "tables" of a graph.
func (e *Experiment) Source() graph.Source { return evaluate.TablesSource(e.Label, e.Tables) }

// Overall reads the experiment's headline figures, and warns of what they lack.
func (e *Experiment) Overall(app *cli.App) (schema.ScopeScore, error) {
	if len(table.Find(e.Tables, schema.Summary.Name)) == 0 {
		return schema.ScopeScore{}, fault.At(e.Dir, 0, "has no summary table; run `assay evaluate` again")
	}
	summary, err := table.Rows(e.Tables, schema.Summary)
	overall := score.Overall(summary)
	for _, gap := range score.Gaps(overall, schema.ExperimentCost{}) {
		app.Warn("%s: %s", e.Label, gap)
	}
	return overall, err
}

// Set is the experiments that could be read.
type Set struct {
	Experiments []*Experiment
	leftOut     []error
}

// Load reads the experiments. One that fails stops no other, unless fewer than least remain:
// its error is printed, and Status reports it once the work is done.
func (sel Selection) Load(ctx context.Context, s *cli.Session, least int) (*Set, error) {
	defer s.Gather()()
	var dataset *evaluate.Dataset
	if sel.Dataset.File != "" {
		var err error
		if dataset, err = sel.Dataset.Open(); err != nil {
			return nil, err
		}
	}
	all, rest, err := sel.inCheckout(s.App, dataset)
	if err != nil {
		return nil, err
	}
	folders, err := rest.folders()
	if all = append(all, folders...); err != nil {
		return nil, err
	}
	switch {
	case dataset != nil:
		err = sel.score(ctx, s, dataset, all)
	case sel.Dataset.TruthDir != "":
		err = errors.New("-g needs -d DATASET")
	default:
		for _, e := range all {
			e.readPublished()
		}
	}
	if err != nil {
		return nil, err
	}

	set := &Set{}
	for _, e := range all {
		switch {
		case e.err == nil:
			set.Experiments = append(set.Experiments, e)
		case e.guessed && errors.Is(e.err, evaluate.ErrNoExperiment):
			s.Note("skipped %s: it holds no experiment", e.Dir)
		default:
			set.leftOut = append(set.leftOut, e.err)
		}
	}
	if len(set.Experiments) < least {
		return nil, cmp.Or(errors.Join(set.leftOut...), sel.tooFew(least, len(set.Experiments)))
	}
	for _, err := range set.leftOut {
		s.PrintError(err)
	}
	label(set.Experiments)
	return set, nil
}

func (sel Selection) tooFew(least, found int) error {
	switch {
	case found == 0 && sel.Parent != "" && publish.IsOutput(sel.Parent):
		return fault.At(sel.Parent, 0, "is one command's output; give -p the experiments' own folder, with -d DATASET")
	case found == 0 && sel.Parent != "":
		return fault.At(sel.Parent, 0, "holds no experiment")
	}
	return fmt.Errorf("this needs at least %d different experiments, and has %d", least, found)
}

// score brings each experiment up to date. A folder that holds only outputs keeps the tables that it has.
func (sel Selection) score(ctx context.Context, s *cli.Session, dataset *evaluate.Dataset, all []*Experiment) error {
	var batch []*evaluate.Outcome
	var members []*Experiment
	for _, e := range all {
		found, err := dataset.Experiment(e.Dir)
		if errors.Is(err, evaluate.ErrNoExperiment) || publish.IsOutput(e.Dir) {
			if e.readPublished(); e.err == nil {
				s.Note("a folder that holds results and no findings is taken as it was scored, whatever -d says")
				continue
			}
			if !errors.Is(e.err, publish.ErrNotPublished) {
				continue
			}
		}
		if errors.Is(err, evaluate.ErrNoExperiment) && !e.guessed {
			_, err = dataset.Single(s.App, e.Dir, "") // for its advice
		}
		if e.err = err; err != nil {
			continue
		}
		if found.Out = e.Out; sel.Publishing && !s.Flags.DryRun {
			err = found.Adopt(s.App, dataset)
		}
		batch, members = append(batch, &evaluate.Outcome{Experiment: found, Err: err}), append(members, e)
	}
	tables, err := dataset.Tables(ctx, s, batch, sel.Publishing)
	if err != nil {
		return err
	}
	for i, e := range members {
		e.Tables, e.err = tables[i], batch[i].Err
	}
	return nil
}

func (e *Experiment) readPublished() {
	if e.Tables, e.err = publish.Tables(e.Out, evaluate.Command); errors.Is(e.err, publish.ErrNotPublished) {
		e.Tables, e.err = evaluate.PublishedTables(e.Dir)
	}
	e.factors = table.Find(e.Tables, schema.Factors.Name)
	e.Tables = slices.DeleteFunc(e.Tables, func(file artifact.File) bool { return file.Name == schema.Factors.Name+table.Ext })
	if errors.Is(e.err, publish.ErrNotPublished) && e.guessed && !looksLikeExperiment(e.Dir) {
		e.err = errors.Join(evaluate.ErrNoExperiment, e.err)
	}
}

// Sources returns every experiment's tables as the source "tables" of a graph.
func (set *Set) Sources() []graph.Source {
	sources := make([]graph.Source, len(set.Experiments))
	for i, e := range set.Experiments {
		sources[i] = e.Source()
	}
	return sources
}

// Status returns the error that sets the exit status of a command whose results rest on some undecided pairs.
func (set *Set) Status(undecided int64) error {
	switch {
	case set.leftOut != nil:
		return fmt.Errorf("left out %d of %s, which could not be read", len(set.leftOut), markup.Plural(len(set.leftOut)+len(set.Experiments), "experiment"))
	case undecided > 0:
		return fault.Incomplete("%s undecided, so these results may change; `assay evaluate` can finish the judging", markup.Plural(undecided, "pair"))
	}
	return nil
}

// outputFolder is where evaluate, given the same -o, puts the results of the experiment in dir.
func (sel Selection) outputFolder(dir string, guessed bool) string {
	switch {
	case sel.Out != "" && (guessed || sel.OutIsBatch):
		return filepath.Join(sel.Out, evaluate.NameOf(dir), evaluate.OutputsDir)
	case sel.Out != "":
		return sel.Out
	case publish.IsOutput(dir):
		return dir
	}
	return filepath.Join(dir, evaluate.OutputsDir)
}
