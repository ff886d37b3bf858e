// Package review gathers what a person should look at to keep the ground truth right.
package review

import (
	"context"
	"errors"

	"assay/internal/engine/stage"
	"assay/internal/scoring/judge/offline"
	"assay/internal/scoring/truth"
	"assay/schema"
)

// Stage groups the experiments' false positives, finds the entries that are never found or often
// confused, and writes review.yaml for a person's decisions.
var Stage = stage.Stage{
	Name:    "review",
	Version: 1 + offline.Version,
	Summary: "Group false positives for a person to review",
	Params:  []stage.Param{{Name: "groups", Type: stage.Int, Default: "200", Help: "how many groups the file lists at most"}},
	Inputs: []stage.Port{
		stage.Table(schema.Truth), stage.Table(schema.Findings), stage.Table(schema.Assignments), stage.Table(schema.Verdicts),
		stage.Table(schema.Locations).OrNone(), stage.Table(schema.Overrides).OrNone(),
	},
	Outputs: []stage.Port{stage.Table(schema.ReviewGroups), stage.Table(schema.ReviewEntries), stage.Files("sheet")},
	Run:     run,
}

func run(ctx context.Context, job *stage.Job) error {
	if job.Params.Int("groups") < 1 {
		return errors.New("groups must be at least 1")
	}
	entries := truth.ByTarget(distinctEntries(job))
	doubts := doubtsAbout(job, entries)
	piles := gather(job, doubts)
	if err := job.Err(); err != nil {
		return err
	}
	groups, err := groupsOf(ctx, piles, entries)
	if err != nil {
		return err
	}
	sheet, listed := writeSheet(groups, job.Params.Int("groups"), doubts)
	job.WriteFile("review.yaml", sheet)
	stage.Stream(job, schema.ReviewGroups, func(add func(schema.ReviewGroup)) error {
		for i, g := range groups {
			g.Listed = i < listed
			add(g.ReviewGroup)
		}
		return nil
	})
	stage.Write(job, schema.ReviewEntries, doubts.rows())
	return nil
}

// distinctEntries reads the truth, of which each experiment has a copy.
func distinctEntries(job *stage.Job) (entries []schema.TruthEntry) {
	seen := map[string]bool{}
	for entry := range stage.Rows(job, schema.Truth) {
		if !seen[entry.TruthID] {
			seen[entry.TruthID], entries = true, append(entries, entry)
		}
	}
	return entries
}
