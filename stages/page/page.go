// Package page writes an experiment's report.html: its scores, and the findings behind each of them.
package page

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"

	g "maragu.dev/gomponents"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/render/webpage"
	"assay/internal/scoring/score"
	"assay/internal/scoring/slice"
	"assay/schema"
)

// Stage writes report.html.
var Stage = stage.Stage{
	Name:    "page",
	Version: 7 + slice.Version,
	Summary: "Write an experiment's report.html",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the name in the title"}},
	Inputs: []stage.Port{
		stage.Table(schema.Summary), stage.Table(schema.RunScores), stage.Table(schema.Metrics),
		stage.Table(schema.Truth), stage.Table(schema.Findings), stage.Table(schema.Verdicts), stage.Table(schema.Assignments),
		stage.Table(schema.Judgings).OrNone(), stage.Table(schema.Locations).OrNone(), stage.Table(schema.GuessFloor).OrNone(),
		stage.Table(schema.Cumulative).OrNone(), stage.Table(schema.CumulativeAssignments).OrNone(),
		stage.Table(schema.Overlap).OrNone(), stage.Table(schema.Coverage).OrNone(),
		stage.Table(schema.CostSummary).OrNone(), stage.Table(schema.TargetCosts).OrNone(),
		stage.Table(schema.Scorecard).OrNone(), stage.Table(schema.ScorecardSummary).OrNone(),
		stage.Table(schema.Targets).OrNone(), stage.Table(schema.Slices).OrNone(), stage.Table(schema.Repeats).OrNone(),
		stage.Table(schema.Corrected).OrNone(), stage.Table(schema.AuditLabels).OrNone(),
	},
	Outputs: []stage.Port{stage.Files("files")},
	Run:     run,
}

var (
	//go:embed evidence.js
	evidenceScript string
	//go:embed rows.js
	rowsScript string
	//go:embed entries.js
	entriesScript string
)

// results holds the small tables.
type results struct {
	overall     schema.ScopeScore
	scopes      []schema.ScopeScore
	guesses     []schema.ScopeScore
	runs        []schema.RunScore
	attempts    []schema.TargetMetrics
	pooled      []schema.ScopeScore
	overlap     []schema.ScopeOverlap
	judgings    []schema.Judging
	cost        schema.ExperimentCost
	targetCosts []schema.TargetCost
	slices      []schema.Slice
	repeats     []schema.Repeat
	corrected   []schema.CorrectedScore
	labels      []schema.AuditLabel

	categories    []schema.CategoryScore
	allCategories []schema.ScorecardTotal
	replicates    int64
	hasCoverage   bool
	skipped       map[[2]string]bool
}

func run(_ context.Context, job *stage.Job) error {
	r := results{
		scopes:        stage.Read(job, schema.Summary),
		guesses:       stage.Read(job, schema.GuessFloor),
		runs:          stage.Read(job, schema.RunScores),
		attempts:      stage.Read(job, schema.Metrics),
		pooled:        stage.Read(job, schema.Cumulative),
		overlap:       stage.Read(job, schema.Overlap),
		judgings:      stage.Read(job, schema.Judgings),
		targetCosts:   stage.Read(job, schema.TargetCosts),
		corrected:     stage.Read(job, schema.Corrected),
		labels:        stage.Read(job, schema.AuditLabels),
		categories:    stage.Read(job, schema.Scorecard),
		allCategories: stage.Read(job, schema.ScorecardSummary),
		slices:        stage.Read(job, schema.Slices),
		repeats:       stage.Read(job, schema.Repeats),
		hasCoverage:   len(job.Files(schema.Coverage.Name)) > 0,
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

	r.skipped = r.skippedAttempts()

	// To add a section, give its table an optional port and a field of results, and list it here.
	job.Create("report.html", webpage.Page{
		Kind:     "assay report",
		Title:    cmp.Or(job.Params["experiment"], "Experiment"),
		Facts:    r.facts(),
		Lead:     r.correction(),
		Warnings: score.Caveats(r.overall, r.cost, r.judgings),
		Sections: r.forFlags([]webpage.Section{
			{ID: "overview", Title: "Overview", Body: r.overview()},
			{ID: "audit", Title: "Audit", Body: r.audit(job)},
			{ID: "scores", Title: "Scores", Body: r.scores()},
			{ID: "scorecard", Title: "Scorecard", Body: r.scorecard()},
			{ID: "runs", Title: "Runs", Body: r.byRun()},
			{ID: "repeats", Title: "Repeats", Body: r.byRepeats()},
			{ID: "slices", Title: "Blind spots", Body: r.bySlice()},
			{ID: "strict", Title: "Strict scores and severity", Body: r.strict()},
			{ID: "costs", Title: "Costs", Body: r.costs()},
			{ID: "entries", Title: "Known vulnerabilities", Body: r.entries()},
			{ID: "findings", Title: "Findings and misses", Body: g.Group{
				webpage.Note("Open a row to check it against the truth. A text that ends in […] is cut; tables/ has all of it."), webpage.List("findings")}},
			{ID: "cases", Title: "Cases", Body: r.cases()},
			{ID: "terms", Title: "Terms", Body: r.terms()},
		}),
		Data:   append(list.data(job), webpage.Items("attempts", r.listedAttempts())),
		Script: evidenceScript + rowsScript + entriesScript,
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
	if r.overall.Scoring != "" {
		facts = append(facts, r.overall.Scoring.Words())
	}
	return append(facts, fmt.Sprintf("truth %.12s", r.overall.TruthDigest))
}

func (r results) entries() g.Group {
	if !r.hasCoverage {
		return nil
	}
	return g.Group{
		webpage.Note("Each entry of the ground truth once, with the runs that found it."),
		g.If(r.replicates > 1, webpage.Note("A run has found an entry if it is credited with it in at least half of the judge's replicates.")),
		webpage.List("entries"),
	}
}
