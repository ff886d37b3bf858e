// Package judges is the one list of judges. The choices of the match stage and of --judge come from it.
package judges

import (
	"errors"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/scoring/judge/rules"
	"assay/internal/scoring/judge/solved"
	"assay/schema"
)

var list = []entry{
	{recorded.Name, openRecording},
	{llm.Kind, func(*stage.Job) (Setup, error) { return Setup{}, nil }},
	plain(offline.New(), offline.Version, "The offline judge's scores are an estimate from text similarity; --judge llm has a model decide."),
	plain(rules.Judge{}, rules.Version, ""),
	plain(solved.Judge{}, solved.Version, solved.Caveat),
}

type entry struct {
	name string
	open func(*stage.Job) (Setup, error)
}

// Setup is a judge that is ready for a job.
type Setup struct {
	Judges     []judge.Judge        // without the model, which the stage puts last: it also fills other judges' gaps
	Identity   string               // of those judges, with their version
	Caveat     string               // what reports say of its verdicts
	Replicates func(run string) int // nil unless the judge has its own number
}

// Names lists the judges.
func Names() (names []string) {
	for _, e := range list {
		names = append(names, e.name)
	}
	return names
}

// Open sets up the named judge.
func Open(name string, job *stage.Job) (Setup, error) {
	for _, e := range list {
		if e.name == name {
			return e.open(job)
		}
	}
	return Setup{}, fmt.Errorf("there is no judge %q", name)
}

// plain lists a judge that needs nothing of the job.
func plain(j judge.Judge, version int, caveat string) entry {
	setup := Setup{Judges: []judge.Judge{j}, Identity: fmt.Sprintf("%s version %d", j.Name(), version), Caveat: caveat}
	return entry{j.Name(), func(*stage.Job) (Setup, error) { return setup, nil }}
}

func openRecording(job *stage.Job) (Setup, error) {
	if job.Files(schema.Recorded.Name) == nil || job.Files(schema.RecordedTruth.Name) == nil {
		return Setup{}, errors.New("the recorded judge needs the inputs recorded and recorded_truth, which the recording stage makes")
	}
	recording := recorded.New(stage.Read(job, schema.Recorded), stage.Read(job, schema.RecordedTruth))
	setup := Setup{Judges: []judge.Judge{recording}, Identity: recorded.Name, Replicates: recording.Replicates}
	if recording.AssumesTruth() {
		setup.Caveat = "The recording has no snapshot of its truth, so the current truth is taken for the recorded one."
	}
	return setup, nil
}

// MaxReplicates is how often a pair may be judged. Each time is held in memory, so a mistyped count must be refused.
const MaxReplicates = 1000
