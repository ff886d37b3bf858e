// Package trend follows experiments' scores over time. The steps between them are tested by the compare stage.
package trend

import (
	"context"
	"encoding/json"
	"fmt"

	"assay/internal/engine/stage"
	"assay/internal/scoring/metric"
	"assay/internal/scoring/ranking"
	"assay/internal/scoring/score"
	"assay/schema"
)

// Stage makes the table trend.
var Stage = stage.Stage{
	Name:    "trend",
	Version: 1,
	Summary: "Follow experiments' scores over time",
	Params:  []stage.Param{{Name: "order", Type: stage.String, Default: "[]", Help: "a JSON list of each experiment with its series and date, in order"}},
	Inputs:  []stage.Port{stage.Table(schema.Standings), stage.Table(schema.Pairwise), stage.Table(schema.EntryChanges), stage.Table(schema.Metrics)},
	Outputs: []stage.Port{stage.Table(schema.Trend)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	var order []ranking.Dated
	if err := json.Unmarshal([]byte(job.Params["order"]), &order); err != nil {
		return fmt.Errorf("the parameter order: %w", err)
	}
	ranked := stage.Read(job, schema.Standings)
	standings, steps, metrics := map[string]schema.Standing{}, map[string]ranking.Step{}, map[string][]schema.TargetMetrics{}
	for _, s := range ranked {
		standings[s.Experiment] = s
	}
	for _, step := range ranking.Steps(stage.Read(job, schema.Pairwise), stage.Read(job, schema.EntryChanges)) {
		steps[step.ExperimentA] = step
	}
	for _, row := range stage.ReadLabelled(job, schema.Metrics) {
		metrics[row.Experiment] = append(metrics[row.Experiment], row)
	}
	if err := job.Err(); err != nil {
		return err
	}

	lead := metric.Lead(ranked...)
	var rows []schema.TrendPoint
	for _, dated := range order {
		s, known := standings[dated.Experiment]
		if !known {
			return fmt.Errorf("the standings have no experiment %q", dated.Experiment)
		}
		row := schema.TrendPoint{
			Experiment: s.Experiment, Series: dated.Series, Date: dated.Date, Runs: s.Runs, Metric: lead.Column,
			F1: s.F1, Precision: s.Precision, Recall: s.Recall, TotalCost: s.TotalCost, DiffersIn: s.DiffersIn, Basis: s.Basis,
		}
		row.Score, _ = lead.OfStanding(&s)
		if low, high, ok := score.RateOf(lead.Column, metrics[s.Experiment]).Interval(); ok {
			row.ScoreLow, row.ScoreHigh = &low, &high
		}
		if step, ok := steps[s.Experiment]; ok {
			row.Previous, row.Difference, row.TestLow, row.TestHigh = step.ExperimentB, &step.Difference, step.TestLow, step.TestHigh
			row.Test, row.Support, row.Sentence = step.Test, step.Support, ranking.Line(step.PairTest, s, standings[step.ExperimentB])
			row.Gained, row.Lost = new(int64(len(step.Gained))), new(int64(len(step.Lost)))
		}
		rows = append(rows, row)
	}
	stage.Write(job, schema.Trend, rows)
	return nil
}
