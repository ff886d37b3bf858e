package main

import (
	"assay/internal/cli"
	"assay/internal/stage"
	"assay/stages/arrow"
)

// stages lists every stage that a graph can name.
func stages(_ *cli.App) []stage.Stage {
	return []stage.Stage{
		// Scoring.

		// Analysis.

		// Findings, judges and truth.

		// The exam.

		// Agent against scanner.

		// Any command.
		arrow.Stage,
	}
}
