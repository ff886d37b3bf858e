package match

import (
	"errors"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/override"
	"assay/schema"
)

// usesModel reports whether the parameters put a model on the panel.
func usesModel(params stage.Params) bool {
	return params["judge"] == llm.Kind || params.Bool("fill_gaps")
}

// panelFor returns the judges that the parameters ask for.
func panelFor(job *stage.Job, models *llm.Service) (p panel, err error) {
	p.replicates = func(string) int { return job.Params.Int("replicates") }
	p.overrides = override.NewSet(stage.Read(job, schema.Overrides))
	switch job.Params["judge"] {
	case llm.Kind:
	case recorded.Name:
		if job.Files(schema.Recorded.Name) == nil || job.Files(schema.RecordedTruth.Name) == nil {
			return p, errors.New("the recorded judge needs the inputs recorded and recorded_truth, which the recording stage makes")
		}
		recording := recorded.New(stage.Read(job, schema.Recorded), stage.Read(job, schema.RecordedTruth))
		p.judges, p.replicates = []judge.Judge{recording}, recording.Replicates
		if recording.AssumesTruth() {
			p.caveat = "The recording has no snapshot of its truth, so the current truth is taken for the recorded one."
		}
	case rules.Name:
		p.judges = []judge.Judge{rules.Judge{}}
	default:
		p.judges = []judge.Judge{offline.New()}
		p.caveat = "The offline judge's scores are an estimate from text similarity; --judge llm has a model decide."
	}
	if usesModel(job.Params) {
		err = p.addModel(job, models)
	}
	return p, err
}
