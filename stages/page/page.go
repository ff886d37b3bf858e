// Package page writes an experiment's report.html: its scores, and the findings behind each of them.
package page

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage writes report.html.
var Stage = stage.Stage{
	Name:    "page",
	Version: 1,
	Summary: "Write an experiment's report.html",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the name in the title"}},
	Inputs: []stage.Port{
		stage.Table(schema.Summary), stage.Table(schema.RunScores), stage.Table(schema.Metrics),
		stage.Table(schema.Truth), stage.Table(schema.Findings), stage.Table(schema.Verdicts), stage.Table(schema.Assignments),
		stage.Table(schema.Judgings).OrNone(), stage.Table(schema.Locations).OrNone(),
		stage.Table(schema.Cumulative).OrNone(), stage.Table(schema.CumulativeAssignments).OrNone(), stage.Table(schema.Overlap).OrNone(),
		stage.Table(schema.CostSummary).OrNone(), stage.Table(schema.TargetCosts).OrNone(),
		stage.Table(schema.Scorecard).OrNone(), stage.Table(schema.ScorecardSummary).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

//go:embed findings.js
var script string

// results holds the small tables.
type results struct {
	overall     schema.ScopeScore
	scopes      []schema.ScopeScore
	runs        []schema.RunScore
	attempts    []schema.TargetMetrics
	pooled      []schema.ScopeScore
	overlap     []schema.ScopeOverlap
	judgings    []schema.Judging
	cost        schema.ExperimentCost
	targetCosts []schema.TargetCost

	categories    []schema.CategoryScore
	allCategories []schema.ScorecardTotal
	replicates    int64
}

func run(_ context.Context, job *stage.Job) error {
	r := results{
		scopes:        stage.Read(job, schema.Summary),
		runs:          stage.Read(job, schema.RunScores),
		attempts:      stage.Read(job, schema.Metrics),
		pooled:        stage.Read(job, schema.Cumulative),
		overlap:       stage.Read(job, schema.Overlap),
		judgings:      stage.Read(job, schema.Judgings),
		targetCosts:   stage.Read(job, schema.TargetCosts),
		categories:    stage.Read(job, schema.Scorecard),
		allCategories: stage.Read(job, schema.ScorecardSummary),
	}
	for _, a := range r.attempts {
		r.replicates = max(r.replicates, a.Replicate)
	}
	if costs := stage.Read(job, schema.CostSummary); len(costs) > 0 {
		r.cost = costs[0]
	}
	list := readListing(job)
	if err := job.Err(); err != nil {
		return err
	}
	if r.overall = score.Overall(r.scopes); r.overall.Scope == "" {
		return fmt.Errorf("the summary table has no %s row", schema.Unweighted)
	}

	job.Create("report.html", webpage.Page{
		Kind:     "assay report",
		Title:    cmp.Or(job.Params["experiment"], "Experiment"),
		Facts:    r.facts(),
		Warnings: r.warnings(),
		Sections: []webpage.Section{
			{ID: "overview", Title: "Overview", Body: r.overview()},
			{ID: "scores", Title: "Scores", Body: r.scores()},
			{ID: "scorecard", Title: "Scorecard", Body: r.scorecard()},
			{ID: "runs", Title: "Runs", Body: r.byRun()},
			{ID: "strict", Title: "Strict scores and severity", Body: r.strict()},
			{ID: "costs", Title: "Costs", Body: r.costs()},
			{ID: "terms", Title: "Terms", Body: terms()},
			{ID: "findings", Title: "Findings and misses", Body: list.section()},
		},
		Data:   list.data(job),
		Script: script,
	}.Write)
	return nil
}

func (r results) facts() []string {
	targets := map[string]bool{}
	for _, a := range r.attempts {
		targets[a.Target] = true
	}
	facts := []string{
		"Judge: " + r.overall.Judge,
		markup.Plural(r.overall.Runs, "run"),
		markup.Plural(len(targets), "target"),
	}
	if r.replicates > 1 {
		facts = append(facts, markup.Plural(r.replicates, "replicate"))
	}
	return append(facts, fmt.Sprintf("truth %.12s", r.overall.TruthDigest))
}

func (r results) warnings() []string {
	var warnings []string
	o := r.overall
	if o.Undecided > 0 {
		warnings = append(warnings, fmt.Sprintf("Incomplete: the judge left %s undecided. F1 is %s if none of them matches, and %s if all do. Run again to finish.",
			markup.Plural(o.Undecided, "pair"), markup.Percent(o.F1IfNoMatch), markup.Percent(o.F1IfMatch)))
	}
	if missing := r.missing(); len(missing) > 0 {
		const named = 8
		list := strings.Join(missing[:min(len(missing), named)], ", ")
		if len(missing) > named {
			list += fmt.Sprintf(" and %d more", len(missing)-named)
		}
		warnings = append(warnings, fmt.Sprintf("%s, scored as if nothing was found there: %s.", markup.Plural(len(missing), "missing target"), list))
	}
	if o.SkippedRecords > 0 {
		warnings = append(warnings, fmt.Sprintf("The scores leave out %s that could not be read.", markup.Plural(o.SkippedRecords, "record")))
	}
	for _, j := range r.judgings {
		if j.Caveat != "" && !slices.Contains(warnings, j.Caveat) {
			warnings = append(warnings, j.Caveat)
		}
	}
	return warnings
}

// missing names the targets for which a run left no findings file.
func (r results) missing() []string {
	var names []string
	for _, a := range r.attempts {
		switch {
		case a.Status != schema.StatusMissing || a.Replicate > 1:
		case r.overall.Runs > 1:
			names = append(names, a.Target+" in "+a.Run)
		default:
			names = append(names, a.Target)
		}
	}
	return names
}
