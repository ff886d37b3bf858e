// Package detect runs detectors over the exam's cases. It is never handed a label.
package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/exam/detector"
	"assay/internal/exam/outside"
	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/sys/digest"
	"assay/internal/sys/ordered"
	"assay/schema"
)

// Stage runs the reference detectors, or an outside program.
var Stage = WithJournal(nil)

// WithJournal returns the stage, which keeps a program's answers in journal and takes earlier ones from it.
func WithJournal(journal *outside.Journal) stage.Stage {
	return stage.Stage{
		Name:    "detect",
		Version: 200 + detector.Version, // the hundreds count changes to the stage itself
		Summary: "Run detectors over the events and baseline of each case",
		Params:  outside.Params,
		Inputs:  []stage.Port{stage.Table(schema.Cases)},
		Outputs: []stage.Port{
			stage.Table(schema.CaseFindings), stage.Table(schema.DetectorFamilies), stage.Table(schema.DetectorErrors), stage.Table(schema.Problems),
		},
		Volatile: func(params stage.Params) bool { return params["program"] != "" },
		Run:      func(ctx context.Context, job *stage.Job) error { return run(ctx, job, journal) },
	}
}

type question struct {
	row  schema.Case
	name digest.Digest
}

type detectFunc func(context.Context, digest.Digest, scenario.Evidence) (answer, error)

func run(ctx context.Context, job *stage.Job, journal *outside.Journal) error {
	if job.Params["program"] == "" {
		return detectAll(ctx, job, runtime.GOMAXPROCS(0), func(_ context.Context, _ digest.Digest, e scenario.Evidence) (answer, error) {
			return answer{Findings: detector.Detect(e.Events, e.Baseline), Families: detector.Families()}, nil
		})
	}
	if err := journal.Open(); err != nil {
		return err
	}
	program := outside.Start(job.Params)
	err := detectAll(ctx, job, program.AtOnce, func(ctx context.Context, name digest.Digest, e scenario.Evidence) (answer, error) {
		if a, found := outside.Recall[answer](journal, name); found {
			return a, nil
		}
		a, err := outside.Ask[answer](ctx, program, request{outside.ProtocolVersion, e})
		if err == nil && len(a.Errors) == 0 {
			outside.Keep(journal, name, a)
		}
		return a, err
	})
	return errors.Join(err, program.Close(job))
}

// detected is the rows about one case.
type detected struct {
	findings []schema.CaseFinding
	errors   []schema.DetectorError
	families []string
}

func detectAll(ctx context.Context, job *stage.Job, atOnce int, detect detectFunc) error {
	questions := func(yield func(question) bool) {
		names := outside.Questions{}
		for row := range stage.Rows(job, schema.Cases) {
			if !yield(question{row, names.Name(job.Params["program"], row.Events, row.Baseline)}) {
				return
			}
		}
	}
	var all detected
	families := map[string]bool{}
	err := ordered.Map(ctx, atOnce, questions, func(ctx context.Context, q question) (detected, error) {
		evidence, err := casetable.Evidence(q.row)
		if err != nil {
			return detected{}, err
		}
		a, failure := detect(ctx, q.name, evidence)
		if failure != nil {
			return detected{errors: []schema.DetectorError{{Case: q.row.Case, Error: "detector: " + failure.Error()}}, families: a.Families}, ctx.Err()
		}
		return a.rows(q.row.Case, evidence.Events)
	}, func(d detected) error {
		all.findings, all.errors = append(all.findings, d.findings...), append(all.errors, d.errors...)
		for _, family := range d.families {
			families[family] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	stage.Write(job, schema.CaseFindings, all.findings)
	stage.Write(job, schema.DetectorErrors, all.errors)
	stage.Stream(job, schema.DetectorFamilies, func(add func(schema.DetectorFamily)) error {
		for _, family := range slices.Sorted(maps.Keys(families)) {
			add(schema.DetectorFamily{Family: family})
		}
		return nil
	})
	return nil
}

func (a answer) rows(id int64, events []scenario.Event) (detected, error) {
	d := detected{families: slices.Clone(a.Families)}
	for _, family := range slices.Sorted(maps.Keys(a.Errors)) {
		d.errors = append(d.errors, schema.DetectorError{Case: id, Family: family, Error: cmp.Or(a.Errors[family], "no reason given")})
		d.families = append(d.families, family)
	}
	known := scenario.IDsOf(events)
	for n, found := range a.Findings {
		finding, err := casetable.FindingRow(id, forAgent(n, found))
		if err != nil {
			return d, err
		}
		if unknown := known.Lacking(found.EventIDs); len(unknown) > 0 {
			finding.UnknownEventIDs = schema.ListOf(unknown)
		}
		d.findings, d.families = append(d.findings, finding), append(d.families, found.Family)
	}
	return d, nil
}

// forAgent gives the n-th finding of a case the shape of a scenario's own.
func forAgent(n int, f detector.Finding) scenario.Finding {
	return scenario.Finding{
		ID: fmt.Sprintf("finding-%d", n+1), Detector: f.Family, Title: f.Title, Severity: f.Severity,
		EventIDs: f.EventIDs, Metadata: scenario.Fields{"actor": scenario.Text(f.Actor)},
	}
}
