// Package versusreport writes a head-to-head as JSON and as Markdown.
package versusreport

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/versus/report"
	"assay/schema"
)

// Stage is versus-report. It takes costs as a list, and passes them on as one table.
var Stage = stage.Stage{
	Name:    "versus-report",
	Version: 3,
	Summary: "Write a head-to-head as JSON and Markdown",
	Inputs:  report.Ports,
	Outputs: []stage.Port{stage.Files("report"), stage.Table(schema.VersusCosts)},
	// It alone reads the scanner's wall-clock, which is to be in no cache key.
	Volatile: stage.Always,
	Run: func(_ context.Context, job *stage.Job) error {
		tables := report.Read(job)
		built := report.Build(tables)
		stage.WriteJSON(job, report.JSONName, built)
		job.WriteFile(report.MarkdownName, []byte(built.Markdown()))
		stage.Write(job, schema.VersusCosts, tables.Costs)
		return nil
	},
}
