package match

import (
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/judges"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/override"
	"assay/schema"
)

func judgeParam() stage.Param {
	names := slices.Sorted(slices.Values(judges.Names()))
	last := len(names) - 1
	return stage.Param{Name: "judge", Type: stage.String, Default: offline.Name, Choices: names, Help: "who decides: " + strings.Join(names[:last], ", ") + " or " + names[last]}
}

// usesModel reports whether the parameters put a model on the panel.
func usesModel(params stage.Params) bool {
	return params["judge"] == llm.Kind || params.Bool("fill_gaps")
}

// panelFor returns the judges that the parameters ask for.
func panelFor(job *stage.Job, models *llm.Service) (panel, error) {
	setup, err := judges.Open(job.Params["judge"], job)
	p := panel{judges: setup.Judges, identity: setup.Identity, caveat: setup.Caveat, replicates: setup.Replicates, overrides: override.NewSet(stage.Read(job, schema.Overrides))}
	if p.replicates == nil {
		p.replicates = func(string) int { return job.Params.Int("replicates") }
	}
	if err == nil && usesModel(job.Params) {
		err = p.addModel(job, models)
	}
	return p, err
}
