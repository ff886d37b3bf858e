// Package analyzebatch gathers the analyses of several experiments.
package analyzebatch

import (
	"context"
	"fmt"
	"io"

	"assay/internal/engine/stage"
	"assay/internal/formats/findings"
	"assay/internal/scoring/matchstats"
	"assay/schema"
)

// Stage writes the files of aggregated_analysis/, and stacks the experiments' tables.
var Stage = stage.Stage{
	Name:    "analyze-batch",
	Version: 1,
	Summary: "Gather the duplicates, false positives and match counts of several experiments",
	Inputs: []stage.Port{
		stage.Table(schema.Targets), stage.Table(schema.Findings), stage.Table(schema.Unassigned), stage.Table(schema.EntryMatches),
	},
	Outputs: []stage.Port{stage.Table(schema.Unassigned), stage.Table(schema.EntryMatches), stage.Files("files")},
	Run:     run,
}

type findingKey struct {
	schema.Origin
	schema.FindingKey
}

func run(_ context.Context, job *stage.Job) error {
	targets := stage.ReadLabelled(job, schema.Targets)
	for _, target := range targets {
		if target.TruthDigest != targets[0].TruthDigest {
			return fmt.Errorf("%s and %s were scored on different ground truth; give -d to score them on one dataset", targets[0].Experiment, target.Experiment)
		}
	}
	unassigned, matches := stage.ReadLabelled(job, schema.Unassigned), stage.ReadLabelled(job, schema.EntryMatches)
	stage.Write(job, schema.Unassigned, unassigned)
	stage.Write(job, schema.EntryMatches, matches)

	outcomes := map[findingKey]schema.Outcome{}
	for _, row := range unassigned {
		outcomes[findingKey{row.Origin, row.FindingKey}] = row.Outcome
	}
	writeFindings(job, "all_duplicates.jsonl", outcomes, schema.OutcomeDuplicate)
	writeFindings(job, "all_false_positives.jsonl", outcomes, schema.OutcomeFP)
	stage.WriteJSON(job, "gt_statistics_avg.json", meanStatistics(targets, matches))
	return nil
}

func writeFindings(job *stage.Job, name string, outcomes map[findingKey]schema.Outcome, wanted schema.Outcome) {
	job.Create(name, func(w io.Writer) error {
		var line []byte
		stage.ScanLabelled(job, schema.Findings, func(f schema.Finding) error {
			if outcomes[findingKey{f.Origin, f.FindingKey}] != wanted {
				return nil
			}
			line = findings.AppendRow(line[:0], f, findings.Field{Key: "experiment", Text: f.Experiment}, findings.Field{Key: "run", Text: f.Run})
			_, err := w.Write(line)
			return err
		})
		return job.Err()
	})
}

type statistics struct {
	Experiments []string `json:"experiments"`
	matchstats.Statistics
}

func meanStatistics(targets []schema.Target, matches []schema.EntryMatched) statistics {
	byExperiment := map[string][]schema.EntryMatched{}
	for _, row := range matches {
		byExperiment[row.Experiment] = append(byExperiment[row.Experiment], row)
	}
	var s statistics
	var experiments [][]schema.EntryMatched
	for i, target := range targets {
		if i == 0 || target.Experiment != targets[i-1].Experiment {
			s.Experiments, experiments = append(s.Experiments, target.Experiment), append(experiments, byExperiment[target.Experiment])
		}
	}
	s.Statistics = matchstats.Of(matchstats.Subsets(targets), experiments...)
	return s
}
