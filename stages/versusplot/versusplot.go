// Package versusplot draws a head-to-head.
package versusplot

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/versus/report"
)

// Stage is versus-plot.
var Stage = stage.Stage{
	Name:    "versus-plot",
	Version: 2 + chart.Version,
	Summary: "Draw what each tool of a head-to-head caught and spent",
	Inputs:  report.Ports,
	Outputs: []stage.Port{stage.Files("plot")},
	Run: func(ctx context.Context, job *stage.Job) error {
		figure := report.Build(report.Read(job)).Figure()
		return chart.Render(ctx, []chart.Figure{figure}, func(file string, png []byte) error {
			job.WriteFile(file, png)
			return nil
		})
	},
}
