package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/engine/publish"
	"assay/internal/scoring/floor"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/score"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Outcome is what came of evaluating an experiment: an error, or the tables that get printed.
type Outcome struct {
	*Experiment
	Err error

	Summary   []schema.ScopeScore
	Floor     floor.Floor
	Judging   schema.Judging // of the first run
	Cost      schema.ExperimentCost
	Repeats   []schema.Repeat
	Scorecard []schema.CategoryScore
	Cases     *schema.ScorecardTotal

	request  graph.Request
	settings map[string]string
	hasModel bool
	extends  map[string]digest.Digest // the tables of answers in Out, as they were read
}

// Overall returns the headline figures.
func (o *Outcome) Overall() schema.ScopeScore { return score.Overall(o.Summary) }

// Batch returns the experiments in parent, and notes the folders that are none. Where out is
// set, each one's output folder is out/NAME/evaluation_outputs. One that cannot be read has Err set.
func (d *Dataset) Batch(app *cli.App, parent, out string) ([]*Outcome, error) {
	defer app.Gather()()
	if d.IsCheckout(parent) {
		names, err := d.SuiteExperiments(app.Warn)
		if err != nil {
			return nil, err
		}
		return d.Named(names, out)
	}
	found, err := list(parent, nil)
	if err != nil {
		return nil, err
	}
	for _, warning := range found.missed(func(dir string) bool {
		_, err := d.Experiment(dir)
		return err == nil
	}) {
		app.Warn("%v", warning)
	}
	var batch []*Outcome
	for _, name := range found.folders {
		dir := filepath.Join(parent, name)
		e, err := d.Experiment(dir)
		switch {
		case errors.Is(err, ErrNoExperiment):
			if !sameFolder(dir, d.TruthDir) && (out == "" || !sameFolder(dir, out)) {
				app.Note("skipped %v", err)
			}
			continue
		case err != nil:
			e = &Experiment{Name: name, Dir: dir}
		case out != "":
			e.Out = filepath.Join(out, name, OutputsDir)
		}
		batch = append(batch, &Outcome{Experiment: e, Err: err})
	}
	if batch == nil {
		return nil, errors.New(parent + ": holds no experiment")
	}
	return batch, nil
}

// ErrNoReports means that a suite's checkout has no experiment.
var ErrNoReports = errors.New("the suite has no reports")

// Named is Batch for some experiments of a suite's checkout.
func (d *Dataset) Named(names []string, out string) (batch []*Outcome, _ error) {
	for _, name := range names {
		e, err := d.Experiment(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(batch, func(o *Outcome) bool { return o.Name == e.Name }) {
			return nil, fault.At(name, 0, "has the same name as another experiment")
		}
		if out != "" {
			e.Out = filepath.Join(out, e.Name, OutputsDir)
		}
		batch = append(batch, &Outcome{Experiment: e})
	}
	switch {
	case batch != nil:
		return batch, nil
	case d.Suite.Reports == nil:
		return nil, fmt.Errorf("%s: %w: add the key reports, to say where they lie", d.File.Path, ErrNoReports)
	}
	return nil, fmt.Errorf("%s: %w: no file of a target fits %s", d.TruthDir, ErrNoReports, d.Suite.Reports.Text)
}

// Single is Batch for the one experiment in dir, whose output folder is out if that is set.
func (d *Dataset) Single(app *cli.App, dir, out string) ([]*Outcome, error) {
	e, err := d.Experiment(dir)
	if errors.Is(err, ErrNoExperiment) {
		if _, batchErr := d.Batch(&cli.App{Stderr: io.Discard}, dir, ""); batchErr == nil {
			return nil, errors.New(dir + ": is a folder of experiments; give it with -p")
		}
		e.printWarnings(app)
	}
	if err != nil {
		return nil, err
	}
	if out != "" {
		e.Out = out
	}
	return []*Outcome{{Experiment: e}}, nil
}

func (e *Experiment) printWarnings(app *cli.App) {
	for _, warning := range e.warnings {
		app.Warn("%v", warning)
	}
}

// Evaluate scores and publishes each experiment. One that fails gets its Err and stops no other;
// the error returned is one that concerns them all.
func (d *Dataset) Evaluate(ctx context.Context, s *cli.Session, batch []*Outcome, opts Options) error {
	release := s.Gather()
	defer release()
	estimates, err := d.prepare(ctx, s, batch, opts, true, release)
	if err != nil {
		return err
	}
	// A few at a time, so that each is finished and let go of before many more start.
	// But it may take all their questions to keep a model busy.
	limit := runtime.GOMAXPROCS(0)
	if estimates != nil {
		limit = len(batch)
	}
	each(ctx, batch, limit, func(o *Outcome) error { return o.finish(llm.WithRank(ctx, slices.Index(batch, o)), s) })
	if !s.Flags.DryRun && !s.Flags.Force && opts.Models != nil && opts.Models.Used() && !opts.Models.Rejudging() {
		warmCache(ctx, s, batch, estimates != nil)
	}
	return ctx.Err()
}

// prepare gives each experiment its judge and its request, and says what a model will be asked.
// Unless the caller is publishing in the experiments' own output folders, it leaves those as they are.
func (d *Dataset) prepare(ctx context.Context, s *cli.Session, batch []*Outcome, opts Options, publishing bool, release func()) ([]llm.Estimate, error) {
	// What a model would be asked is known only by running the steps before it.
	rehearsal := s.Rehearsal()
	if !s.Flags.DryRun {
		if _, err := s.Run(ctx, d.truthRequest(opts)); err != nil {
			return nil, err
		}
	}
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) error {
		o.printWarnings(s.App)
		if s.Flags.DryRun || !publishing {
			return nil
		}
		return o.Adopt(s.App, d)
	})
	if err := d.chooseJudges(ctx, rehearsal, batch, opts, true); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(batch, func(o *Outcome) bool { return o.judge == llm.Kind }) {
		opts.batchModels = lastModels(batch)
	}
	each(ctx, batch, runtime.GOMAXPROCS(0), func(o *Outcome) (err error) {
		if o.request, o.settings, err = d.request(o.Experiment, o.judge, opts); err != nil {
			return err
		}
		if last, _ := o.lastSettings(); last["adapter"] != "" && o.adapter == nil {
			s.Warn("%s: was last read with --adapter %s, and is now read with none", o.Name, path.Base(last["adapter"]))
		}
		if err := o.addModel(ctx, rehearsal, opts); err != nil {
			return err
		}
		o.addFloor(opts)
		return nil
	})
	estimates := survey(ctx, rehearsal, batch, opts)
	if estimates != nil {
		release() // a model takes long, and what it has to say cannot wait
	}
	return estimates, cmp.Or(ctx.Err(), announce(s, estimates, opts))
}

// each does a step for the experiments that have not failed so far, limit at a time.
func each(ctx context.Context, batch []*Outcome, limit int, step func(*Outcome) error) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, o := range batch {
		if o.Err == nil && ctx.Err() == nil {
			group.Go(func() error {
				o.Err = step(o)
				return nil
			})
		}
	}
	_ = group.Wait()
}

func (o *Outcome) finish(ctx context.Context, s *cli.Session) error {
	out := publish.Output{Dir: o.Out, Command: Command, Settings: o.settings}
	if s.Flags.DryRun {
		return o.plan(ctx, s, out)
	}
	result, err := s.Run(ctx, o.request)
	if err != nil {
		return err
	}
	if err := o.read(result); err != nil {
		return err
	}
	out.Judge, out.TruthDigest, out.Scoring = o.Overall().Judge, o.Overall().TruthDigest, o.Overall().Scoring
	if out.Files, err = o.auditedPage(ctx, s, result.Files("tables")); err != nil {
		return err
	}
	return o.publishWithAnswers(ctx, s, result, out)
}

func (o *Outcome) read(result *graph.Result) error {
	summary, errSummary := graph.Rows(result, "tables", schema.Summary)
	judgings, errJudgings := graph.Rows(result, "tables", schema.Judgings)
	costs, errCosts := graph.Rows(result, "tables", schema.CostSummary)
	cases, errCases := graph.Rows(result, "tables", schema.ScorecardSummary)
	guesses, errGuesses := graph.Rows(result, "tables", schema.GuessFloor)
	repeats, errRepeats := graph.Rows(result, "tables", schema.Repeats)
	err := errors.Join(errRepeats, errGuesses, errSummary, errJudgings, errCosts, errCases)
	if err != nil {
		return err
	}
	o.Repeats, o.Floor = repeats, floor.Of(score.Overall(summary), guesses)
	o.Summary, o.Judging, o.Cost = summary, judgings[0], costs[0]
	if len(cases) > 0 {
		o.Cases = &cases[0]
		o.Scorecard, err = graph.Rows(result, "tables", schema.Scorecard)
	}
	return err
}
