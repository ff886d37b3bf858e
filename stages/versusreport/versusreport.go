// Package versusreport writes a head-to-head as JSON and as Markdown.
package versusreport

import (
	"context"

	"assay/internal/headtohead"
	"assay/internal/stage"
	"assay/schema"
)

// Stage is versus-report. It takes costs as a list, and passes them on as one table.
var Stage = stage.Stage{
	Name:    "versus-report",
	Version: 1,
	Summary: "Write a head-to-head as JSON and Markdown",
	Inputs:  headtohead.Ports,
	Outputs: []stage.Port{stage.Files("report"), stage.Table(schema.VersusCosts)},
	// It alone reads the scanner's wall-clock, which is to be in no cache key.
	Volatile: stage.Always,
	Run: func(_ context.Context, job *stage.Job) error {
		tables := headtohead.Read(job)
		report := headtohead.Build(tables)
		stage.WriteJSON(job, headtohead.JSONName, report)
		job.WriteFile(headtohead.MarkdownName, []byte(report.Markdown()))
		stage.Write(job, schema.VersusCosts, tables.Costs)
		return nil
	},
}
