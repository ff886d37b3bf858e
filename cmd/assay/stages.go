package main

import (
	"assay/internal/cli"
	"assay/internal/stage"
	"assay/stages/arrow"
	"assay/stages/comparepage"
	"assay/stages/page"
	"assay/stages/plots"
)

// stages lists every stage that a graph can name.
func stages(_ *cli.App) []stage.Stage {
	return []stage.Stage{
		// Scoring.

		// Analysis.

		// Pictures and pages.
		plots.Stage, page.Stage, comparepage.Stage,

		// Findings, judges and truth.

		// The exam.

		// Agent against scanner.

		// Any command.
		arrow.Stage,
	}
}
