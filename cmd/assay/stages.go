package main

import (
	"assay/internal/cli"
	"assay/internal/stage"
	"assay/stages/arrow"
	"assay/stages/comparepage"
	"assay/stages/corpus"
	"assay/stages/detect"
	"assay/stages/examreport"
	"assay/stages/fidelity"
	"assay/stages/grade"
	"assay/stages/gradedetect"
	"assay/stages/lineup"
	"assay/stages/page"
	"assay/stages/plots"
	"assay/stages/probe"
	"assay/stages/reconcile"
	"assay/stages/record"
	"assay/stages/replay"
	"assay/stages/scan"
	"assay/stages/versusplot"
	"assay/stages/versusreport"
)

// stages lists every stage that a graph can name.
func stages(app *cli.App) []stage.Stage {
	return []stage.Stage{
		// Scoring.

		// Analysis.

		// Pictures and pages.
		plots.Stage, page.Stage, comparepage.Stage,

		// Findings, judges and truth.
		extractStage(app, false),

		// The exam.
		corpus.Stage,
		detect.Stage,
		gradedetect.Stage,
		resolveStage(app),
		grade.Stage,
		fidelity.Stage,
		examreport.Stage,

		// Agent against scanner.
		lineup.Stage, probe.Stage, scan.Stage, replay.Stage, reconcile.Stage,
		versusreport.Stage, versusplot.Stage, record.New(versusModel(app)),

		// Any command.
		arrow.Stage,
	}
}
