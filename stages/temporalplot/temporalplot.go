// Package temporalplot draws an experiment's scores against time.
package temporalplot

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/stats/column"
	"assay/schema"
)

// Stage writes one picture, with a row of panels for each target and a line for each run.
var Stage = stage.Stage{
	Name:    "temporal-plot",
	Version: 1 + chart.Version,
	Summary: "Draw an experiment's timeline",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the name in the title"}},
	Inputs:  []stage.Port{stage.Table(schema.Timeline)},
	Outputs: []stage.Port{stage.Files("plots")},
	Run:     run,
}

// mostTargets keeps the picture to a size that a viewer opens.
const mostTargets = 24

var measures = []struct {
	title string
	of    func(schema.Moment) float64
}{
	{"True positives", func(m schema.Moment) float64 { return m.TruePositives }},
	{"False positives", func(m schema.Moment) float64 { return m.FalsePositives }},
	{"Severity score", func(m schema.Moment) float64 { return m.Severity }},
	{"CWEs covered", func(m schema.Moment) float64 { return m.CWECoverage }},
}

func run(ctx context.Context, job *stage.Job) error {
	timeline := stage.Read(job, schema.Timeline)
	if err := job.Err(); err != nil {
		return err
	}
	figure := draw(timeline)
	figure.File, figure.Title = "plots/temporal_evaluation.png", "Scores over time"
	if name := job.Params["experiment"]; name != "" {
		figure.Title += ": " + name
	}
	return chart.Render(ctx, []chart.Figure{figure}, func(file string, png []byte) error {
		job.WriteFile(file, png)
		return job.Err()
	})
}

func draw(timeline []schema.Moment) chart.Figure {
	var undated []string
	var dated []schema.Moment
	curves := map[[2]string][]schema.Moment{}
	for _, m := range timeline {
		if m.Minutes == nil {
			undated = append(undated, m.Target+" in "+m.Run)
			continue
		}
		curves[[2]string{m.Target, m.Run}] = append(curves[[2]string{m.Target, m.Run}], m)
		dated = append(dated, m)
	}
	targets := column.Distinct(dated, func(m schema.Moment) string { return m.Target })
	runs := column.Distinct(dated, func(m schema.Moment) string { return m.Run })
	if targets == nil {
		return chart.Figure{Note: "No finding has a timestamp, so there is nothing to draw."}
	}

	figure := chart.Figure{Columns: len(measures), Note: "An entry counts from its earliest matching finding. Judge: " + timeline[0].Judge + "."}
	if slices.ContainsFunc(timeline, func(m schema.Moment) bool { return m.Undecided > 0 }) {
		figure.Note += " Judging is incomplete."
	}
	if undated != nil {
		figure.Note += " Not drawn, for lack of timestamps: " + markup.List(undated) + "."
	}
	if len(targets) > mostTargets {
		figure.Note += fmt.Sprintf(" The first %d of %d targets; the timeline table has all.", mostTargets, len(targets))
		targets = targets[:mostTargets]
	}
	for _, target := range targets {
		for _, measure := range measures {
			panel := chart.Steps{Title: target, X: chart.Axis{Label: "Minutes"}, Y: chart.Axis{Label: measure.title, Unit: chart.Count}}
			for _, run := range runs {
				line := chart.Line{Name: run}
				for _, m := range curves[[2]string{target, run}] {
					line.Points = append(line.Points, chart.XY{X: *m.Minutes, Y: measure.of(m)})
				}
				panel.Lines = append(panel.Lines, line)
			}
			figure.Panels = append(figure.Panels, panel)
		}
	}
	return figure
}
