// Package plots draws an experiment's scores and costs as PNG files.
package plots

import (
	"context"
	"path"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/schema"
)

// Stage writes plots/ and cumulative-analysis/plots/. What has no data gets no picture.
var Stage = stage.Stage{
	Name:    "plots",
	Version: 3 + chart.Version,
	Summary: "Draw an experiment's scores, costs and overlap of runs",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the name in the titles"}},
	Inputs: []stage.Port{
		stage.Table(schema.Summary),
		stage.Table(schema.CostSummary).OrNone(), stage.Table(schema.TargetCosts).OrNone(),
		stage.Table(schema.Cumulative).OrNone(), stage.Table(schema.Jaccard).OrNone(), stage.Table(schema.Coverage).OrNone(),
		stage.Table(schema.Scorecard).OrNone(), stage.Table(schema.ScorecardSummary).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

func run(ctx context.Context, job *stage.Job) error {
	summary := stage.Read(job, schema.Summary)
	own := slices.Concat(
		scoreFigures(summary, ""),
		costFigures(stage.Read(job, schema.CostSummary), stage.Read(job, schema.TargetCosts)),
		scorecardFigure(stage.Read(job, schema.Scorecard), stage.Read(job, schema.ScorecardSummary)))
	pooled := slices.Concat(
		scoreFigures(stage.Read(job, schema.Cumulative), "The findings of all runs, pooled and assigned anew."),
		jaccardFigure(stage.Read(job, schema.Jaccard)),
		frequencyFigure(stage.Read(job, schema.Coverage)))
	if err := job.Err(); err != nil {
		return err
	}

	var figures []chart.Figure
	add := func(folder string, some []chart.Figure) {
		for _, f := range some {
			f.File = path.Join(folder, f.File+".png")
			if name := job.Params["experiment"]; name != "" {
				f.Title += ": " + name
			}
			f.Note += basis(summary)
			figures = append(figures, f)
		}
	}
	add("plots", own)
	add("cumulative-analysis/plots", pooled)
	return chart.Render(ctx, figures, func(file string, png []byte) error {
		job.WriteFile(file, png)
		return nil
	})
}

// basis is what every picture says of its scores, since pictures travel without their report.
func basis(summary []schema.ScopeScore) string {
	for _, s := range summary {
		if !schema.IsHeadline(s.Scope) {
			continue
		}
		note := " Judge: " + s.Judge + "."
		if s.Undecided > 0 {
			note += " Incomplete: " + markup.Plural(s.Undecided, "undecided pair") + "."
		}
		scored := ", scored as all missed."
		if s.Scoring.SkipsFailed() {
			scored = ", skipped where another run has the target."
		}
		if s.MissingTargets > 0 {
			note += " " + markup.Plural(s.MissingTargets, "missing target") + scored
		}
		if s.Failed() > 0 {
			note += " " + markup.Plural(s.Failed(), "failed attempt") + scored
		}
		return note
	}
	return ""
}

func spreadNote(runs int64) string {
	if runs < 2 {
		return "One run, so no spread."
	}
	return "Mean ± standard deviation over " + markup.Plural(runs, "run") + "."
}
