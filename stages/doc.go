// Package stages maps the steps that graphs are made of. Each is a package below this one, a function
// from tables and parameters to tables and files, and none imports another.
//
// Scoring one experiment:
//
//	read     truth, collect, recording, guesses, factors
//	judge    match, ledger
//	score    bipartite, metrics, cumulative, overlap, costs, scorecard, breakdown
//	publish  tables, report, plots, page
//
// Analysing scored experiments:
//
//	compare   compare, compareexport, compareplots, comparepage
//	trend     trend, trendpage
//	analyze   analyze, analyzebatch
//	temporal  temporal, temporalplot
//	subset    subset
//
// Checking judges, truth and reports:
//
//	calibrate       labels, agreement
//	audit           auditdraw, auditcorrect
//	review          review
//	convert-report  extract
//
// The exam:
//
//	detectors  corpus, detect, gradedetect
//	agents     resolve, grade, fidelity
//	publish    examreport, exampage, examcompare
//
// Agent against scanner:
//
//	read     lineup, probe, record, replay
//	score    scan, reconcile
//	publish  versusreport, versusplot
//
// Any command:
//
//	--arrow  arrow
package stages
