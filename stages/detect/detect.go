// Package detect runs detectors over the exam's cases. It is never handed a label.
package detect

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/internal/engine/stage"
	"assay/internal/exam/detector"
	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/internal/sys/program"
	"assay/schema"
)

// Stage runs the reference detectors, or an outside program.
var Stage = stage.Stage{
	Name:    "detect",
	Version: 100 + detector.Version, // the hundreds count changes to the stage itself
	Summary: "Run detectors over the events and baseline of each case",
	Params: []stage.Param{
		{Name: "program", Type: stage.String, Help: "a command line to run in place of the reference detectors"},
		{Name: "timeout", Type: stage.Float, Default: "60", Help: "the program's time limit for one case, in seconds"},
	},
	Inputs: []stage.Port{stage.Table(schema.Cases)},
	Outputs: []stage.Port{
		stage.Table(schema.CaseFindings), stage.Table(schema.DetectorFamilies), stage.Table(schema.DetectorErrors),
	},
	Volatile: func(params stage.Params) bool { return params["program"] != "" },
	Run:      run,
}

// answer is what the detectors make of one case.
type answer struct {
	Findings []detector.Finding `json:"findings"`
	Families []string           `json:"families"` // all that they can emit
}

func reference(_ context.Context, e scenario.Evidence) (answer, error) {
	return answer{detector.Detect(e.Events, e.Baseline), detector.Families()}, nil
}

func run(ctx context.Context, job *stage.Job) error {
	cases := stage.Read(job, schema.Cases)
	detect := reference
	if line := job.Params["program"]; line != "" {
		detect = outside(program.Command{Line: line, Timeout: program.Seconds(job.Params.Float("timeout"))})
	}

	answers, failures := make([]answer, len(cases)), make([]error, len(cases))
	var group errgroup.Group
	group.SetLimit(program.AtOnce())
	for i, row := range cases {
		group.Go(func() error {
			evidence, err := casetable.Evidence(row)
			if err == nil {
				answers[i], failures[i] = detect(ctx, evidence)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	var findings []schema.CaseFinding
	var failed []schema.DetectorError
	var families []string
	for i, row := range cases {
		if failures[i] != nil {
			failed = append(failed, schema.DetectorError{Case: row.Case, Error: "detector: " + failures[i].Error()})
			continue
		}
		families = append(families, answers[i].Families...)
		for n, found := range answers[i].Findings {
			finding, err := casetable.FindingRow(row.Case, forAgent(n, found))
			if err != nil {
				return err
			}
			findings, families = append(findings, finding), append(families, found.Family)
		}
	}
	slices.Sort(families)
	stage.Write(job, schema.CaseFindings, findings)
	stage.Write(job, schema.DetectorErrors, failed)
	stage.Stream(job, schema.DetectorFamilies, func(add func(schema.DetectorFamily)) error {
		for _, family := range slices.Compact(families) {
			add(schema.DetectorFamily{Family: family})
		}
		return nil
	})
	return nil
}

// forAgent gives the n-th finding of a case the shape of a scenario's own.
func forAgent(n int, f detector.Finding) scenario.Finding {
	return scenario.Finding{
		ID: fmt.Sprintf("finding-%d", n+1), Detector: f.Family, Title: f.Title, Severity: f.Severity,
		EventIDs: f.EventIDs, Metadata: scenario.Fields{"actor": scenario.Text(f.Actor)},
	}
}
