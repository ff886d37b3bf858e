package main

import (
	"assay/internal/cli"
	"assay/internal/command/modelflags"
	"assay/internal/engine/stage"
	"assay/stages/agreement"
	"assay/stages/analyze"
	"assay/stages/analyzebatch"
	"assay/stages/arrow"
	"assay/stages/auditcorrect"
	"assay/stages/auditdraw"
	"assay/stages/bipartite"
	"assay/stages/breakdown"
	"assay/stages/collect"
	"assay/stages/compare"
	"assay/stages/compareexport"
	"assay/stages/comparepage"
	"assay/stages/compareplots"
	"assay/stages/corpus"
	"assay/stages/costs"
	"assay/stages/cumulative"
	"assay/stages/detect"
	"assay/stages/examcompare"
	"assay/stages/exampage"
	"assay/stages/examreport"
	"assay/stages/factors"
	"assay/stages/fidelity"
	"assay/stages/grade"
	"assay/stages/gradedetect"
	"assay/stages/guesses"
	"assay/stages/labels"
	"assay/stages/ledger"
	"assay/stages/lineup"
	"assay/stages/match"
	"assay/stages/metrics"
	"assay/stages/overlap"
	"assay/stages/page"
	"assay/stages/plots"
	"assay/stages/probe"
	"assay/stages/reconcile"
	"assay/stages/record"
	"assay/stages/recording"
	"assay/stages/replay"
	"assay/stages/report"
	"assay/stages/resolve"
	"assay/stages/review"
	"assay/stages/scan"
	"assay/stages/scorecard"
	"assay/stages/subset"
	"assay/stages/tables"
	"assay/stages/temporal"
	"assay/stages/temporalplot"
	"assay/stages/trend"
	"assay/stages/trendpage"
	"assay/stages/truth"
	"assay/stages/versusplot"
	"assay/stages/versusreport"
)

// stages lists every stage that a graph can name.
func stages(app *cli.App) []stage.Stage {
	return []stage.Stage{
		// Scoring.
		truth.Stage, collect.Stage, recording.Stage, match.New(modelflags.Service(app, &modelflags.Flags{})), ledger.Stage,
		guesses.Stage, bipartite.Stage, metrics.Stage,
		cumulative.Stage, overlap.Stage, costs.Stage, scorecard.Stage, breakdown.Stage, factors.Stage, tables.Stage, report.Stage,

		// Analysis.
		compare.Stage, compareexport.Stage, compareplots.Stage, trend.Stage,
		analyze.Stage, analyzebatch.Stage, temporal.Stage, temporalplot.Stage, subset.Stage,

		// Pictures and pages.
		plots.Stage, page.Stage, comparepage.Stage, trendpage.Stage,

		// Findings, judges and truth.
		extractStage(app, false),
		labels.Stage, agreement.Stage, auditdraw.Stage, auditcorrect.Stage, review.Stage,

		// The exam.
		corpus.Stage,
		detect.Stage,
		gradedetect.Stage,
		resolve.New(agentModel(app, examAliases), app.Stderr),
		grade.Stage,
		fidelity.Stage,
		examreport.Stage, exampage.Stage, examcompare.Stage,

		// Agent against scanner.
		lineup.Stage, probe.Stage, scan.Stage, replay.Stage, reconcile.Stage,
		versusreport.Stage, versusplot.Stage, record.New(agentModel(app, versusAliases)),

		// Any command.
		arrow.Stage,
	}
}
