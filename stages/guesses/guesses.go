// Package guesses stands in for collect with the findings of a tool that only guesses.
package guesses

import (
	"context"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/scoring/floor"
	"assay/schema"
)

// Stage reports the same bare class names for every target. Their score is the guessing floor.
var Stage = stage.Stage{
	Name:    "guesses",
	Version: 1,
	Summary: "Report the same bare class names for every target",
	Inputs:  []stage.Port{stage.Table(schema.TargetKeys)},
	Outputs: []stage.Port{stage.Table(schema.Findings), stage.Table(schema.Attempts)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	var findings []schema.Finding
	var attempts []schema.Attempt
	for _, target := range stage.Read(job, schema.TargetKeys) {
		attempts = append(attempts, schema.Attempt{
			Run: schema.OnlyRun, Subset: target.Subset, Target: target.Target, Status: schema.StatusOK, Findings: int64(len(floor.Titles)),
		})
		for i, title := range floor.Titles {
			key := schema.FindingKey{Run: schema.OnlyRun, Subset: target.Subset, Target: target.Target, FindingID: fmt.Sprintf("%s/%02d", target.Target, i+1)}
			findings = append(findings, schema.Finding{FindingKey: key, Title: title})
		}
	}
	stage.Write(job, schema.Findings, findings)
	stage.Write(job, schema.Attempts, attempts)
	return nil
}
