// Package ledger adds what a model judge said and spent in this run to what an experiment had before.
package ledger

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/engine/table"
	"assay/internal/scoring/judge/store"
	"assay/internal/stats/column"
	"assay/schema"
)

// Stage drops no answer, whichever judge gave it and whether or not its texts still occur: each was paid for.
var Stage = stage.Stage{
	Name:    "ledger",
	Version: 2,
	Summary: "Merge tables of a model judge's answers, newest first, and add up its usage",
	Params:  []stage.Param{{Name: "experiment", Type: stage.String, Help: "the experiment's name"}},
	Inputs:  []stage.Port{stage.Table(schema.Answers).OrNone(), stage.Table(schema.JudgeUsage).OrNone()},
	Outputs: []stage.Port{stage.Table(schema.Answers), stage.Table(schema.JudgeUsage)},
	Run: func(_ context.Context, job *stage.Job) error {
		origin := schema.Origin{Experiment: job.Params["experiment"]}
		if err := merge(job, origin); err != nil {
			return err
		}
		stage.Write(job, schema.JudgeUsage, total(stage.Read(job, schema.JudgeUsage), origin))
		return nil
	},
}

// merge keeps, for each question, the first answer of the highest revision. A table to which
// nothing is added is passed on as it is: writing one costs four times as much as reading it.
func merge(job *stage.Job, origin schema.Origin) error {
	var answers store.Table
	var filled []stage.Input
	var last schema.Answer
	merged := true // the rows so far are as this stage writes them
	for _, input := range job.Files(schema.Answers.Name) {
		rows := 0
		err := table.Scan(input.File, func(row schema.Answer) error {
			merged = merged && row.Origin == origin && (rows == 0 || schema.CompareAnswers(last, row) < 0)
			rows, last = rows+1, row
			return answers.AddRow(row)
		})
		if err != nil {
			return err
		} else if rows > 0 {
			filled = append(filled, input)
		}
	}
	if merged && len(filled) == 1 {
		job.Create(schema.Answers.Name+table.Ext, filled[0].CopyTo)
		return nil
	}
	stage.Stream(job, schema.Answers, func(add func(schema.Answer)) error {
		for row := range answers.Rows() {
			row.Origin = origin
			add(row)
		}
		return nil
	})
	return nil
}

// total adds up each judge's rows. Replies with unknown tokens or cost stay in a row of their
// own, so that no sum passes for more than it covers.
func total(rows []schema.Usage, origin schema.Origin) []schema.Usage {
	compare := func(a, b schema.Usage) int {
		return cmp.Or(schema.CompareJudges(a.ModelJudge, b.ModelJudge), cmp.Compare(unknowns(a), unknowns(b)))
	}
	slices.SortStableFunc(rows, compare)
	var sums []schema.Usage
	for _, row := range rows {
		row.Origin = origin
		if len(sums) == 0 || compare(sums[len(sums)-1], row) != 0 {
			sums = append(sums, row)
			continue
		}
		sum := &sums[len(sums)-1]
		sum.Replies += row.Replies
		sum.InputTokens = column.Add(sum.InputTokens, row.InputTokens)
		sum.CachedTokens = column.Add(sum.CachedTokens, row.CachedTokens)
		sum.CacheWriteTokens = column.Add(sum.CacheWriteTokens, row.CacheWriteTokens)
		sum.OutputTokens = column.Add(sum.OutputTokens, row.OutputTokens)
		sum.Cost = column.Add(sum.Cost, row.Cost)
	}
	return sums
}

func unknowns(row schema.Usage) int {
	switch {
	case row.InputTokens == nil:
		return 2
	case row.Cost == nil:
		return 1
	}
	return 0
}
