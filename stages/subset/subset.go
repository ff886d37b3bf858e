// Package subset chooses the targets that can stand in for the whole suite at a share of its cost.
package subset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/subset"
	"assay/schema"
)

// Stage chooses from the tables of several experiments.
var Stage = stage.Stage{
	Name:    "subset",
	Version: 3,
	Summary: "Choose the targets whose F1 follows the full suite's best, within a share of its cost",
	Params: []stage.Param{
		{Name: "max_ratio", Type: stage.Float, Default: "0.5", Help: "the share of the suite's cost that the subset may have"},
		{Name: "method", Type: stage.String, Default: string(subset.Pearson), Help: "the correlation",
			Choices: []string{string(subset.Pearson), string(subset.Spearman)}},
	},
	Inputs: []stage.Port{stage.Table(schema.Metrics), stage.Table(schema.TargetCosts)},
	Outputs: []stage.Port{
		stage.Table(schema.SubsetChoice), stage.Table(schema.SubsetTargets), stage.Table(schema.SubsetScores),
		stage.Table(schema.Problems),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	metrics, costs := stage.ReadLabelled(job, schema.Metrics), stage.ReadLabelled(job, schema.TargetCosts)
	if err := job.Err(); err != nil {
		return err
	}
	s, err := newSuite(metrics, costs)
	if err != nil {
		return err
	}
	ratio, method := job.Params.Float("max_ratio"), job.Params["method"]
	choice, err := subset.Choose(s.targets, ratio*s.cost, subset.Method(method))
	if err != nil {
		return s.explain(err)
	}
	for _, warning := range s.warnings() {
		job.Warn("", 0, "%s", warning)
	}

	row := schema.StandIn{
		Method: method, MaxRatio: ratio, Correlation: choice.Correlation, SubsetCost: choice.Cost, FullCost: s.cost,
		Exact: choice.Exact, Experiments: int64(len(s.scores)), LeaveOneOut: choice.HeldOut,
	}
	if choice.HeldOut != nil {
		row.SameChoice = new(int64(choice.SameChoice))
	}
	stage.Write(job, schema.SubsetChoice, []schema.StandIn{row})

	targets := make([]schema.StandInTarget, len(s.targets))
	for t, name := range s.names {
		targets[t] = schema.StandInTarget{Target: name, TotalCost: s.targets[t].Cost, Chosen: slices.Contains(choice.Targets, t)}
	}
	stage.Write(job, schema.SubsetTargets, targets)

	for e := range s.scores {
		s.scores[e].FullF1, s.scores[e].SubsetF1 = choice.FullF1[e], choice.SubsetF1[e]
		if choice.HeldOutF1 != nil {
			s.scores[e].HeldOutF1 = &choice.HeldOutF1[e]
		}
	}
	stage.Write(job, schema.SubsetScores, s.scores)
	return nil
}

// explain adds to a search's refusal what the user can do about it.
func (s *suite) explain(err error) error {
	if !errors.Is(err, subset.ErrOverBudget) {
		return err
	}
	cheapest := 0
	for t, target := range s.targets {
		if target.Cost < s.targets[cheapest].Cost {
			cheapest = t
		}
	}
	cost := s.targets[cheapest].Cost
	return fmt.Errorf("%w: the cheapest, %s, costs %s of %s, and needs a ratio of at least %g",
		err, s.names[cheapest], markup.Money(cost), markup.Money(s.cost), math.Ceil(1000*cost/s.cost)/1000)
}
