package evaluate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"assay/internal/cli"
	"assay/internal/engine/publish"
	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/judges"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/solved"
)

// Auto is the judge that stands for a choice made per batch.
const Auto = "auto"

// Judges lists the values of --judge. That of flags follows from the dataset.
var Judges = slices.DeleteFunc(append([]string{Auto}, judges.Names()...), func(name string) bool { return name == solved.Name })

// lastSettings returns those of the last evaluation in the experiment's output folder.
func (e *Experiment) lastSettings() (_ map[string]string, err error) {
	if e.last == nil {
		e.last, err = settingsIn(e.Out)
	}
	return e.last, err
}

func settingsIn(dir string) (map[string]string, error) {
	manifest, err := publish.Peek(dir)
	return manifest.Commands[Command].Settings, err
}

// modelFor returns the parameters that name the experiment's model judge, or nil if it has none.
// Under auto that is the last run's. Otherwise it is the configured one, and where the settings
// say nothing of a model at all, again the last run's: a copy needs no settings to be checked.
func (e *Experiment) modelFor(app *cli.App, opts Options, strategy string) (stage.Params, error) {
	last, err := e.lastSettings()
	if err != nil {
		return nil, err
	}
	if last["model"] == "" && opts.Judge == llm.Kind && last["judge"] == "" {
		last, _ = settingsIn(filepath.Join(e.Dir, OutputsDir))
	}
	remembered := llm.ParamsIn(last)
	if opts.Models == nil {
		return remembered, nil
	}
	id, err := opts.Models.Identify(stage.Params{"strategy": cmp.Or(opts.Strategy, strategy)})
	if err != nil {
		return nil, err
	}
	configured, _ := opts.Models.Configured()
	named := llm.ParamsOf(id)
	// An output folder keeps its prompt until --rejudge.
	if remembered != nil && opts.Models.Rejudging() {
		remembered["prompt_version"] = named["prompt_version"]
	}
	switch {
	case remembered != nil && (opts.Judge == Auto || opts.Models.Unset()):
		remembered["strategy"] = cmp.Or(opts.Strategy, remembered["strategy"])
		if named["strategy"] = remembered["strategy"]; configured && !llm.SameButForPrompt(named, remembered) {
			app.Note("%s keeps the judge of its last run, %s at %s; --judge llm changes to the configured one", e.Name, remembered["model"], remembered["endpoint"])
		}
		return remembered, nil
	case llm.SameButForPrompt(named, remembered):
		return remembered, nil
	case configured || opts.Judge == llm.Kind:
		// A newcomer takes its batch's prompt, or its scores would not compare with the others'.
		peers := slices.DeleteFunc(slices.Clone(opts.batchModels), func(peer stage.Params) bool { return !llm.SameButForPrompt(named, peer) })
		if len(peers) == 1 && !opts.Models.Rejudging() {
			named["prompt_version"] = peers[0]["prompt_version"]
		}
		return named, nil
	}
	return nil, nil
}

// lastModels returns the distinct model judges of the experiments' last evaluations.
func lastModels(batch []*Outcome) (models []stage.Params) {
	for _, o := range batch {
		if o.Err != nil {
			continue
		}
		last, _ := o.lastSettings() // modelFor reports an error
		if model := llm.ParamsIn(last); model != nil && !slices.ContainsFunc(models, func(m stage.Params) bool { return maps.Equal(m, model) }) {
			models = append(models, model)
		}
	}
	return models
}
