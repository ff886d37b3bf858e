// Package auditdraw draws the sample of an audit, and writes the page on which it is labelled.
package auditdraw

import (
	"context"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/formats/findings"
	"assay/internal/scoring/audit"
	"assay/internal/scoring/judge/offline"
)

// Stage writes findings.jsonl, draw.json and audit.html. None of them shows a verdict.
var Stage = stage.Stage{
	Name:    "audit-draw",
	Version: 1 + offline.Version, // which orders the entries
	Summary: "Draw a random sample of an experiment's findings to label",
	Params: []stage.Param{
		{Name: "size", Type: stage.Int, Default: "60", Help: "how many findings to draw"},
		{Name: "seed", Type: stage.Int, Default: "1", Help: "which sample to draw"},
		{Name: "experiment", Type: stage.String, Help: "the name in the page's title"},
	},
	Inputs:  audit.Ports,
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	size, seed := job.Params.Int("size"), job.Params.Int("seed")
	if size < 1 {
		return fmt.Errorf("the sample's size must be at least 1, not %d", size)
	}
	experiment, err := audit.Read(job)
	if err != nil {
		return err
	}
	sample := experiment.Draw(size, seed)
	var lines []byte
	for _, f := range sample {
		row := *f.Finding
		row.FindingID = f.UUID
		lines = findings.AppendRow(lines, row, findings.Field{Key: "run", Text: f.Run})
	}
	job.WriteFile(audit.FindingsFile, lines)
	stage.WriteJSON(job, audit.RecordFile, experiment.Record(sample, seed))
	job.Create(audit.PageFile, page(job.Params["experiment"], experiment, sample, seed).Write)
	return nil
}
