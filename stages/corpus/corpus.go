// Package corpus holds the exam's scenarios to their pin, and splits each into labels and a case.
package corpus

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/exam/scenario"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Stage reads scenario files.
var Stage = stage.Stage{
	Name:    "corpus",
	Version: 1,
	Summary: "Verify the pin of the exam's scenarios, and split them into labels and cases",
	Params: []stage.Param{
		{Name: "for", Type: stage.String, Default: forAgent, Choices: []string{forAgent, forDetectors},
			Help: "what is examined; a scenario that expects nothing of it gets no case"},
		{Name: "scripts", Type: stage.Bool, Default: "true", Help: "fill the scripts table, which gives the expected verdicts away"},
		{Name: "verify", Type: stage.Bool, Default: "true", Help: "hold the scenarios to the pin"},
	},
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

func run(_ context.Context, job *stage.Job) error {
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
	scenarios, err := parseAll(files)
	if err != nil {
		return err
	}
	if err := scenario.CheckIDs(scenarios); err != nil {
		return err
	}

	var out tables
	for i, s := range scenarios {
		if err := s.CheckRunnable(); err != nil && s.Labels.Expected.ChainAction != "" && job.Params["for"] == forAgent {
			job.Warn(s.Labels.Path, s.Labels.Line, "skipped: the scenario expects an action and has no finding")
		}
		if err := out.add(s, i >= len(pinned), job.Params["for"]); err != nil {
			return fault.Path(s.Labels.Path, err)
		}
	}
	if !job.Params.Bool("scripts") {
		out.scripts = nil
	}
	stage.Write(job, schema.ExamCorpus, []schema.Corpus{
		{Count: int64(found.Count), SHA256: found.SHA256.String(), Extra: int64(len(files) - len(pinned))},
	})
	stage.Write(job, schema.Labels, out.labels)
	stage.Write(job, schema.Cases, out.cases)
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

// parseAll returns the error of the first broken file, whichever is parsed first.
func parseAll(files []stage.Input) ([]scenario.Scenario, error) {
	scenarios, errs := make([]scenario.Scenario, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			scenarios[i], errs[i] = artifact.Parse(file.File, scenario.Parse)
			return nil
		})
	}
	_ = group.Wait()
	return scenarios, cmp.Or(errs...)
}
