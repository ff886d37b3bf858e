// Package overlap measures how far an experiment's runs find the same things.
package overlap

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/scoring/score"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage compares the sets of truth entries that each run found on its own.
var Stage = stage.Stage{
	Name:    "overlap",
	Version: 2,
	Summary: "Compare the truth entries that each run found",
	Inputs:  []stage.Port{stage.Table(schema.Assignments), stage.Table(schema.Summary)},
	Outputs: []stage.Port{stage.Table(schema.Coverage), stage.Table(schema.Jaccard), stage.Table(schema.Overlap)},
	Run:     run,
}

func run(_ context.Context, job *stage.Job) error {
	coverage, summary := coverageOf(job), stage.Read(job, schema.Summary)
	if err := job.Err(); err != nil {
		return err
	}
	var pairs []schema.RunPair
	var scopes []schema.ScopeOverlap
	for _, scope := range summary {
		if scope.Scope == schema.Weighted {
			continue
		}
		found := score.FoundIn(coverage, scope.Scope)
		row := schema.ScopeOverlap{Scope: scope.Scope, Basis: scope.Basis}
		all, some, one, none := found.Classes()
		row.FoundByAll, row.FoundBySome, row.FoundByOne, row.FoundByNone = int64(len(all)), int64(len(some)), int64(len(one)), int64(len(none))

		var indexes []float64
		for i, a := range found.Runs {
			for _, b := range found.Runs[i+1:] {
				pair := schema.RunPair{Scope: scope.Scope, RunA: a, RunB: b, Jaccard: found.Jaccard(a, b)}
				pairs, indexes = append(pairs, pair), append(indexes, pair.Jaccard)
			}
		}
		row.MeanJaccard = score.MeanOrNil(indexes)
		scopes = append(scopes, row)
	}
	stage.Write(job, schema.Coverage, coverage)
	stage.Write(job, schema.Jaccard, pairs)
	stage.Write(job, schema.Overlap, scopes)
	return nil
}

// coverageOf lets the replicates vote on each entry of each run.
func coverageOf(job *stage.Job) []schema.EntryFound {
	type votes struct{ cast, assigned, matched int }
	ballots := map[schema.EntryFound]votes{}
	stage.Scan(job, schema.Assignments, func(row schema.Assignment) error {
		if row.TruthID == "" {
			return nil
		}
		key := schema.EntryFound{Run: row.Run, Subset: row.Subset, Target: row.Target, TruthID: row.TruthID}
		v := ballots[key]
		if v.cast++; row.Outcome == schema.OutcomeTP {
			v.assigned++
		}
		if row.Outcome == schema.OutcomeTP || row.MatchedElsewhere {
			v.matched++
		}
		ballots[key] = v
		return nil
	})
	rows := slices.SortedFunc(maps.Keys(ballots), func(a, b schema.EntryFound) int {
		if a.Run != b.Run {
			return natural.Compare(a.Run, b.Run)
		}
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.TruthID, b.TruthID))
	})
	for i, row := range rows {
		v := ballots[row]
		rows[i].Found = 2*v.assigned >= v.cast
		rows[i].MatchedElsewhere = !rows[i].Found && 2*v.matched >= v.cast
	}
	return rows
}
