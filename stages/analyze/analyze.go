// Package analyze lists the findings of an experiment that were assigned to no truth entry, and counts how often it matched each truth entry.
package analyze

import (
	"context"

	"assay/internal/engine/stage"
	"assay/internal/scoring/matchstats"
	"assay/schema"
)

// Stage writes its tables and the three files under analysis/, over all runs of one experiment.
var Stage = stage.Stage{
	Name:    "analyze",
	Version: 1,
	Summary: "List an experiment's duplicates and false positives, and count the matches of each truth entry",
	Inputs: []stage.Port{
		stage.Table(schema.Targets), stage.Table(titles), stage.Table(schema.Judgings),
		stage.Table(schema.Verdicts), stage.Table(schema.Assignments), stage.Table(schema.Coverage),
	},
	Outputs: []stage.Port{stage.Table(schema.Unassigned), stage.Table(schema.EntryMatches), stage.Files("files")},
	Run:     run,
}

// titles reads the findings table without its long texts.
var titles = schema.Table[titled]{Name: schema.Findings.Name}

type titled struct {
	schema.Origin
	schema.FindingKey
	Title string `parquet:"title"`
}

func run(_ context.Context, job *stage.Job) error {
	subsets := matchstats.Subsets(stage.Read(job, schema.Targets))
	left := unassigned(stage.Read(job, titles), stage.Read(job, schema.Assignments))
	matches := entryMatches(stage.Read(job, schema.Coverage), stage.Read(job, schema.Verdicts), stage.Read(job, schema.Judgings))

	stage.Write(job, schema.Unassigned, left)
	stage.Write(job, schema.EntryMatches, matches)
	stage.WriteJSON(job, "analysis/duplicates.json", bySubset(subsets, left, schema.OutcomeDuplicate))
	stage.WriteJSON(job, "analysis/unmatched.json", bySubset(subsets, left, schema.OutcomeFP))
	stage.WriteJSON(job, "analysis/statistics.json", matchstats.Of(subsets, matches))
	return nil
}

// inRun is the id of a finding or an entry, in a run.
type inRun struct{ run, id string }

func unassigned(findings []titled, assignments []schema.Assignment) (rows []schema.UnassignedFinding) {
	replicates := map[inRun][]schema.Assignment{}
	for _, a := range assignments {
		if key := (inRun{a.Run, a.FindingID}); a.Outcome != schema.OutcomeFN {
			replicates[key] = append(replicates[key], a)
		}
	}
	for _, f := range findings {
		if a := typical(replicates[inRun{f.Run, f.FindingID}]); a.Outcome == schema.OutcomeFP || a.Outcome == schema.OutcomeDuplicate {
			rows = append(rows, schema.UnassignedFinding{
				Origin: f.Origin, FindingKey: f.FindingKey, Outcome: a.Outcome, Title: f.Title, DuplicateOf: a.DuplicateOf,
			})
		}
	}
	return rows
}

// typical returns the earliest replicate that has the finding's most frequent outcome.
func typical(replicates []schema.Assignment) (best schema.Assignment) {
	votes := map[schema.Outcome]int{}
	for _, a := range replicates {
		votes[a.Outcome]++
	}
	for _, a := range replicates {
		if votes[a.Outcome] > votes[best.Outcome] {
			best = a
		}
	}
	return best
}

func entryMatches(entries []schema.EntryFound, verdicts []schema.Verdict, judgings []schema.Judging) []schema.EntryMatched {
	replicates := map[string]int64{}
	for _, j := range judgings {
		replicates[j.Run] = j.Replicates
	}
	type pair struct {
		entry   inRun
		finding string
	}
	votes := map[pair]int64{}
	for _, v := range verdicts {
		if v.Verdict == schema.Match {
			votes[pair{inRun{v.Run, v.TruthID}, v.FindingID}]++
		}
	}
	findings := map[inRun]int64{}
	for p, n := range votes {
		if 2*n >= replicates[p.entry.run] {
			findings[p.entry]++
		}
	}
	rows := make([]schema.EntryMatched, len(entries))
	for i, e := range entries {
		rows[i] = schema.EntryMatched{
			Origin: e.Origin, Run: e.Run, Subset: e.Subset, Target: e.Target, TruthID: e.TruthID, Findings: findings[inRun{e.Run, e.TruthID}],
		}
	}
	return rows
}

type idList struct {
	Count int      `json:"count"`
	UUIDs []string `json:"uuids"`
}

func bySubset(subsets []string, findings []schema.UnassignedFinding, outcome schema.Outcome) map[string]idList {
	lists := map[string]idList{}
	for _, subset := range subsets {
		lists[subset] = idList{}
	}
	for _, f := range findings {
		if list := lists[f.Subset]; f.Outcome == outcome {
			lists[f.Subset] = idList{list.Count + 1, append(list.UUIDs, f.FindingID)}
		}
	}
	return lists
}
