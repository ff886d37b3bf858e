package evaluate

import (
	"context"
	"errors"
	"slices"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/scoring/judge/offline"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Select returns the experiments in dirs and in parent, for a user's own graph. Their names are distinct.
func (d *Dataset) Select(app *cli.App, dirs []string, parent string) (batch []*Outcome, err error) {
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
	seen := map[string]string{}
	for _, o := range batch {
		if o.Err != nil {
			return nil, o.Err
		}
		if other, taken := seen[o.Name]; taken {
			return nil, fault.At(o.Dir, 0, "has the same name as %s", other)
		}
		seen[o.Name] = o.Dir
	}
	return batch, nil
}

// Scores reports whether a graph extends evaluate's, or is a copy of it.
func Scores(g *graph.Graph) bool {
	match := g.Step("match")
	return match != nil && match.Stage == "match" && match.In["recorded"] != nil && g.Step("truth") != nil && g.Step("collect") != nil
}

// Supply gives a request for a user's graph the sources of evaluate and, if it Scores, the way
// in which evaluate would run each experiment.
func (d *Dataset) Supply(ctx context.Context, s *cli.Session, req *graph.Request, batch []*Outcome, opts Options) error {
	scores := Scores(req.Graph)
	if !scores {
		opts.Judge, opts.Models = offline.Name, nil
	}
	release := s.Gather()
	defer release()
	if _, err := d.prepare(ctx, s, batch, opts, false, release); err != nil {
		return err
	}
	shared := d.truthRequest(opts)
	req.Sources = append(req.Sources, shared.Sources...)
	req.Variants = map[string]graph.Variant{}
	var errs []error
	for _, o := range batch {
		sources, err := o.ownSources(s.App, shared.Sources)
		errs, req.Sources = append(errs, o.Err, err), append(req.Sources, sources...)
		if scores {
			req.Variants[o.Name] = graph.Variant{Params: o.request.Params, Skip: o.request.Skip}
		}
	}
	// The floor follows each experiment's judge. Equal work is still done once.
	for i, step := range req.Graph.Steps {
		if scores && slices.Contains(floorSteps, step.Name) {
			req.Graph.Steps[i].Each = graph.Experiment
		}
	}
	return errors.Join(errs...)
}

// ownSources returns every source of evaluate's graph that is the experiment's own, even if evaluate has no use for it.
func (o *Outcome) ownSources(app *cli.App, shared []graph.Source) (sources []graph.Source, err error) {
	named := func(sources []graph.Source, name string) bool {
		return slices.ContainsFunc(sources, func(s graph.Source) bool { return s.Name == name })
	}
	own := graph.Partition{Experiment: o.Name}
	for _, source := range o.request.Sources {
		if !named(shared, source.Name) {
			source.Experiment = o.Name
			sources = append(sources, source)
		}
	}
	for _, name := range graph.Builtin(Command).Sources {
		if named(shared, name) || named(sources, name) {
			continue
		}
		source := graph.Source{Name: name, Partition: own}
		switch name {
		case "recorded":
			source.Files, err = o.RecordingFiles()
		case "answers":
			answers, readErr := readModelTables(app, o.Out)
			source.Files, err = answers.files, readErr
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// ReadScores fills in each experiment's figures from the result of a graph that Scores.
// It leaves out those for which the graph has no tables.
func ReadScores(result *graph.Result, batch []*Outcome) (scored []*Outcome, _ error) {
	for _, o := range batch {
		own := result.Of(o.Name)
		if own.Files("tables."+graph.Ref(schema.CostSummary.Name)) == nil {
			continue
		}
		if err := o.read(own); err != nil {
			return nil, err
		}
		scored = append(scored, o)
	}
	return scored, nil
}
