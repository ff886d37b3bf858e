// Package corpus holds the exam's scenarios to their pin, and splits each into labels and a case.
package corpus

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/sys/fault"
	"assay/internal/sys/ordered"
	"assay/schema"
)

// Stage reads scenario files.
var Stage = stage.Stage{
	Name:    "corpus",
	Version: 3,
	Summary: "Verify the pin of the exam's scenarios, and split them into labels and cases",
	Params: append([]stage.Param{
		{Name: "for", Type: stage.String, Default: forAgent, Choices: []string{forAgent, forDetectors},
			Help: "what is examined; a scenario that expects nothing of it gets no case"},
		{Name: "scripts", Type: stage.Bool, Default: "true", Help: "fill the scripts table, which gives the expected verdicts away"},
		{Name: "verify", Type: stage.Bool, Default: "true", Help: "hold the scenarios to the pin"},
	}, scenario.SelectionParams...),
	Inputs: []stage.Port{stage.Files("scenarios"), stage.Files("pin"), stage.Files("extra")},
	Outputs: []stage.Port{
		stage.Table(schema.ExamCorpus), stage.Table(schema.Labels), stage.Table(schema.Cases),
		stage.Table(schema.CaseFindings), stage.Table(schema.Scripts), stage.Table(schema.Problems),
	},
	Run: run,
}

const (
	forAgent     = "agent"
	forDetectors = "detectors"
)

func run(ctx context.Context, job *stage.Job) error {
	pinned := job.Files("scenarios")
	manifest := scenario.Manifest{}
	for _, file := range pinned {
		manifest[file.Name] = file.Digest
	}
	found := manifest.Pin()
	if job.Params.Bool("verify") {
		if err := verify(job.Files("pin"), found); err != nil {
			return err
		}
	}
	if len(pinned) == 0 {
		return errors.New("the corpus has no scenario: no .yaml or .yml file outside paths that start with _")
	}
	files := slices.Concat(pinned, job.Files("extra"))
	selection, categories := scenario.SelectionOf(job.Params), map[string]string{}
	var out tables
	var all []scenario.Scenario // without their cases, which go to the table as they are read
	stage.Stream(job, schema.Cases, func(addCase func(schema.Case)) error {
		return ordered.Map(ctx, runtime.GOMAXPROCS(0), slices.Values(files), parse, func(s parsed) error {
			all, categories[s.Labels.ID] = append(all, scenario.Scenario{Labels: s.Labels}), s.Labels.Category
			if !selection.Picks(s.Labels.ID, s.Labels.Category) {
				return nil
			}
			for _, doubt := range s.Doubts {
				job.Warn(s.Labels.Path, 0, "%s", doubt)
			}
			if s.CheckRunnable() != nil && s.Labels.Expected.ChainAction != "" && job.Params["for"] == forAgent {
				job.Warn(s.Labels.Path, s.Labels.Line, "skipped: the scenario expects an action and has no finding")
			}
			return out.add(s, int64(len(all)), len(all) > len(pinned), job.Params["for"], addCase)
		})
	})
	if err := cmp.Or(job.Err(), scenario.CheckIDs(all), selection.Check(categories)); err != nil {
		return err
	}
	if !job.Params.Bool("scripts") {
		out.scripts = nil
	}
	stage.Write(job, schema.ExamCorpus, []schema.Corpus{
		{Count: int64(found.Count), SHA256: found.SHA256.String(), Extra: int64(len(files) - len(pinned)), Selection: selection.String()},
	})
	stage.Write(job, schema.Labels, out.labels)
	stage.Write(job, schema.CaseFindings, out.findings)
	stage.Write(job, schema.Scripts, out.scripts)
	return nil
}

func verify(pins []stage.Input, found scenario.Pin) error {
	if len(pins) != 1 {
		return errors.New("the corpus needs exactly one " + scenario.PinFile)
	}
	pin, err := artifact.Parse(pins[0].File, scenario.ParsePin)
	if err != nil {
		return err
	}
	return pin.Verify(pins[0].Name, found)
}

// parsed is a scenario whose evidence has become a row.
type parsed struct {
	scenario.Scenario
	row schema.Case
}

func parse(_ context.Context, file stage.Input) (s parsed, err error) {
	if s.Scenario, err = artifact.Parse(file.File, scenario.Parse); err != nil {
		return s, err
	}
	if s.row, err = casetable.Row(0, s.Case); err != nil {
		return s, fault.Path(file.Name, err)
	}
	s.Case.Evidence = scenario.Evidence{}
	return s, nil
}
