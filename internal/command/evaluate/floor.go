package evaluate

import (
	"maps"

	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/solved"
)

// guessMatch is the step that judges the guesses, and floorSetting keeps in the manifest that a model may.
const (
	guessMatch   = "guess-match"
	floorSetting = "guess_floor"
)

var floorSteps = []string{"guesses", guessMatch, "guess-bipartite", "guess-metrics"}

// addFloor has the experiment's judge score the guesses, where that is free or the user has asked for it.
func (o *Outcome) addFloor(opts Options) {
	last, _ := o.lastSettings()
	asked := last[floorSetting] == "true"
	if opts.GuessFloor != nil {
		asked = *opts.GuessFloor
	}
	switch judge := o.settings["judge"]; {
	case judge == recorded.Name || judge == solved.Name: // the request has left them out
		return
	case judge == llm.Kind && !asked:
		o.request.Skip = append(o.request.Skip, floorSteps...)
		return
	case judge == llm.Kind:
		o.settings[floorSetting] = "true"
	}
	params := maps.Clone(o.request.Params["match"])
	params["replicates"] = "1"
	o.request.Params[guessMatch] = params
}
