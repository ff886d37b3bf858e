// Package compareplots draws a comparison.
package compareplots

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/chart"
	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage writes the pictures under plots/ and cumulative-analysis/plots/.
var Stage = stage.Stage{
	Name:    "compare-plots",
	Version: 5 + chart.Version,
	Summary: "Draw the plots of a comparison",
	Inputs: []stage.Port{
		stage.Table(schema.Standings), stage.Table(schema.TargetStandings),
		stage.Table(schema.Summary), stage.Table(schema.Cumulative), stage.Table(schema.CostSummary),
	},
	Outputs: []stage.Port{stage.Files("plots")},
	Run:     run,
}

// mostRows is how many experiments a plot shows, from the top of the standings. compare_overall shows all.
const mostRows = 40

func run(ctx context.Context, job *stage.Job) error {
	ranked := stage.Read(job, schema.Standings)
	means, pooled := score.NewIndex(stage.Read(job, schema.Summary)), score.NewIndex(stage.Read(job, schema.Cumulative))
	costs := map[string]schema.ExperimentCost{}
	for _, row := range stage.Read(job, schema.CostSummary) {
		costs[row.Experiment] = row
	}
	targets := stage.Read(job, schema.TargetStandings)
	if err := job.Err(); err != nil {
		return err
	}

	all, top := ranking{ranked, len(ranked)}, ranking{ranked[:min(mostRows, len(ranked))], len(ranked)}
	figures := []chart.Figure{
		all.overall("plots/compare_overall.png", "Scores over all subsets", perRun, means, rates),
		top.overall("plots/compare_counts.png", "Findings and misses", perRun, means, counts),
		top.perSubset("plots/compare_metrics.png", "Scores by subset", perRun, means),
		top.cost(costs),
		top.combined(means, ranked[len(top.shown):]),
	}
	figures = append(figures, top.perTarget(targets)...)

	if several := slices.DeleteFunc(slices.Clone(ranked), func(s schema.Standing) bool { return s.CumulativeF1 == nil }); len(several) > 0 {
		const dir = "cumulative-analysis/plots/"
		top := ranking{several[:min(mostRows, len(several))], len(several)}
		figures = append(figures,
			top.overall(dir+"compare_overall.png", "Cumulative scores over all subsets", allRuns, pooled, rates),
			top.perSubset(dir+"compare_metrics.png", "Cumulative scores by subset", allRuns, pooled),
			top.gain(dir+"compare_delta.png"),
		)
	}
	return chart.Render(ctx, figures, func(file string, png []byte) error {
		job.WriteFile(file, png)
		return job.Err()
	})
}

// What the bars stand for.
const (
	perRun  = "Means over runs, ± one standard deviation."
	allRuns = "The findings of all runs, pooled and assigned again."
)

// ranking is the experiments in a plot, in rank order.
type ranking struct {
	shown []schema.Standing
	total int
}

func (r ranking) labels() []string {
	labels := make([]string, len(r.shown))
	for i, s := range r.shown {
		labels[i] = s.Experiment
	}
	return labels
}

func (r ranking) values(of func(schema.Standing) chart.Value) []chart.Value {
	values := make([]chart.Value, len(r.shown))
	for i, s := range r.shown {
		values[i] = of(s)
	}
	return values
}

// bars is a panel with one bar for each experiment.
func (r ranking) bars(title string, unit chart.Unit, color chart.Color, of func(schema.Standing) chart.Value) chart.Panel {
	return chart.Bars{Title: title, Unit: unit, Labels: r.labels(), Series: []chart.Series{{Color: color, Values: r.values(of)}}}
}

// note adds to a legend what a picture must say when it is seen alone.
func (r ranking) note(legend string) string {
	var judges, odd, incomplete, missing []string
	for _, s := range r.shown {
		if judges = append(judges, s.Judge); s.DiffersIn != "" {
			odd = append(odd, s.Experiment+" ("+s.DiffersIn+")")
		}
		if s.Undecided > 0 {
			incomplete = append(incomplete, s.Experiment)
		}
		if s.MissingTargets > 0 || s.FailedAttempts != nil && *s.FailedAttempts > 0 {
			missing = append(missing, s.Experiment)
		}
	}
	distinct := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	if len(r.shown) < r.total {
		legend += fmt.Sprintf(" The best %d by %s, of %d experiments.", len(r.shown), metric.Lead(r.shown...).Title, r.total)
	}
	if judges = distinct(judges); len(judges) == 1 {
		legend += " Judge: " + judges[0] + "."
	} else {
		legend += " The judges differ: " + markup.List(judges) + "."
	}
	if odd != nil {
		legend += " Not comparable with the others: " + markup.List(odd) + "."
	}
	if incomplete != nil {
		legend += " Judging is incomplete for " + markup.List(incomplete) + "."
	}
	if missing != nil && r.shown[0].Scoring.SkipsFailed() {
		legend += " Attempts without results are skipped in " + markup.List(missing) + "."
	} else if missing != nil {
		legend += " Targets without results count as missed in " + markup.List(missing) + "."
	}
	return legend
}
