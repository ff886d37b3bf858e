// Package report writes an experiment's results as EthiBench's JSON files and as summary.md.
package report

import (
	"context"
	"errors"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/formats/ethibench"
	"assay/internal/render/markup"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage computes nothing: it formats what the tables hold.
var Stage = stage.Stage{
	Name:    "report",
	Version: 4,
	Summary: "Write EthiBench's JSON files and summary.md",
	Params:  []stage.Param{{Name: "json_files", Type: stage.Bool, Default: "true", Help: "write EthiBench's JSON files too"}},
	Inputs: []stage.Port{
		stage.Table(schema.Findings), stage.Table(schema.Verdicts), stage.Table(schema.Judgings), stage.Table(schema.Assignments),
		stage.Table(schema.ReplicateScores), stage.Table(schema.RunScores), stage.Table(schema.Summary), stage.Table(schema.GuessFloor).OrNone(),
		stage.Table(schema.CumulativeAssignments), stage.Table(schema.CumulativeReplicates), stage.Table(schema.Cumulative),
		stage.Table(schema.Coverage), stage.Table(schema.Jaccard), stage.Table(schema.Overlap),
		stage.Table(schema.TargetCosts), stage.Table(schema.CostSummary),
		stage.Table(schema.Scorecard).OrNone(), stage.Table(schema.ScorecardSummary).OrNone(), stage.Table(schema.Repeats).OrNone(), stage.Files("plots"),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

// results is the tables that more than one file needs.
type results struct {
	job        *stage.Job
	judgings   []schema.Judging
	summary    []schema.ScopeScore
	cumulative []schema.ScopeScore
	overlap    []schema.ScopeOverlap
	cost       schema.ExperimentCost
	targets    []schema.TargetCost
}

func run(_ context.Context, job *stage.Job) error {
	r := results{
		job: job, judgings: stage.Read(job, schema.Judgings), summary: stage.Read(job, schema.Summary),
		cumulative: stage.Read(job, schema.Cumulative), overlap: stage.Read(job, schema.Overlap), targets: stage.Read(job, schema.TargetCosts),
	}
	costs := stage.Read(job, schema.CostSummary)
	if err := job.Err(); err != nil {
		return err
	}
	if len(costs) != 1 || len(r.judgings) == 0 || len(r.summary) == 0 {
		return errors.New("the report needs the tables of exactly one experiment")
	}
	r.cost = costs[0]

	job.WriteFile("summary.md", r.markdown())
	if !job.Params.Bool("json_files") {
		return nil
	}
	r.writeFindings()
	r.writeScores()
	stage.WriteJSON(job, "metrics_summary.json", ethibench.CostSummaryOf(r.cost, r.targets))
	if r.pooled() {
		r.writeOverlap()
	}
	return nil
}

func (r results) pooled() bool { return len(r.judgings) > 1 }

// folder returns where a run's files go. The pooled runs have no name.
func (r results) folder(run string) string {
	switch {
	case run == "":
		return ethibench.CumulativeDir
	case !r.pooled():
		return ""
	case slices.Contains(topNames, strings.ToLower(run)):
		return run + "%" // FileName gives no such name
	}
	return markup.FileName(run)
}

// topNames are what stands beside the runs' folders.
var topNames = []string{
	ethibench.CumulativeDir, ethibench.ResultsAvgAll, "tables", "plots",
	"manifest.json", "metrics_summary.json", "report.html", "summary.md", "views.sql",
}

func (r results) writeScores() {
	byFile := map[string][]ethibench.Result{}
	for _, row := range slices.Concat(stage.Read(r.job, schema.ReplicateScores), stage.Read(r.job, schema.CumulativeReplicates)) {
		file := path.Join(r.folder(row.Run), ethibench.Results, ethibench.ResultsFile(row.Subset))
		byFile[file] = append(byFile[file], ethibench.Result{Scores: row.Scores, Basis: row.Basis, Subset: row.Subset})
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		stage.WriteJSON(r.job, file, byFile[file])
	}

	write := func(dir, scope string, scores schema.Scores, spread schema.Spread, basis schema.Basis) {
		stage.WriteJSON(r.job, path.Join(dir, ethibench.ResultsFile(scope)), ethibench.MeanResultOf(scope, scores, spread, basis))
	}
	for _, row := range stage.Read(r.job, schema.RunScores) {
		write(path.Join(r.folder(row.Run), ethibench.ResultsAvg), row.Scope, row.Scores, row.Spread, row.Basis)
	}
	for _, row := range r.summary {
		write(ethibench.ResultsAvgAll, row.Scope, row.Scores, row.Spread, row.Basis)
	}
	for _, row := range r.cumulative {
		write(path.Join(ethibench.CumulativeDir, ethibench.ResultsAvg), row.Scope, row.Scores, row.Spread, row.Basis)
	}
}

type scopeOverlap struct {
	Coverage    map[string][]string `json:"gt_coverage"`
	Jaccard     map[string]float64  `json:"pairwise_jaccard"`
	MeanJaccard float64             `json:"mean_jaccard"`
	All         []string            `json:"found_by_all"`
	Some        []string            `json:"found_by_some"`
	One         []string            `json:"found_by_one"`
	None        []string            `json:"found_by_none"`
	Frequency   map[string]int      `json:"frequency_distribution"`
}

func (r results) writeOverlap() {
	var file struct {
		Runs      []string                `json:"runs"`
		PerSubset map[string]scopeOverlap `json:"per_subset"`
		Overall   scopeOverlap            `json:"overall"`
	}
	file.PerSubset = map[string]scopeOverlap{}
	coverage, pairs := stage.Read(r.job, schema.Coverage), stage.Read(r.job, schema.Jaccard)
	for _, row := range r.overlap {
		found := score.FoundIn(coverage, row.Scope)
		o := scopeOverlap{Coverage: found.Finder, Jaccard: map[string]float64{}, Frequency: map[string]int{}}
		o.All, o.Some, o.One, o.None = found.Classes()
		if row.MeanJaccard != nil {
			o.MeanJaccard = math.Round(*row.MeanJaccard*1e4) / 1e4
		}
		for _, pair := range pairs {
			if pair.Scope == row.Scope {
				o.Jaccard[pair.RunA+" vs "+pair.RunB] = pair.Jaccard
			}
		}
		for n := range len(found.Runs) + 1 {
			o.Frequency[strconv.Itoa(n)] = 0
		}
		for _, finders := range found.Finder {
			o.Frequency[strconv.Itoa(len(finders))]++
		}
		if schema.IsHeadline(row.Scope) {
			file.Runs, file.Overall = found.Runs, o
		} else {
			file.PerSubset[row.Scope] = o
		}
	}
	stage.WriteJSON(r.job, path.Join(ethibench.CumulativeDir, "run_overlap.json"), file)
}
